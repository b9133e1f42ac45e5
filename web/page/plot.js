// Draws on the plane. Both axes have one scale, so that margins and right angles look true.
import { trace } from "./contours.js";
import { number } from "./dom.js";

export const BLUE = "#0072b2", ORANGE = "#d55e00", GREEN = "#009e73", INK = "#1b2430";
export const colourOf = (label) => (label > 0 ? BLUE : ORANGE);

const FONT = "12px system-ui, sans-serif";
const SHADES = [[213, 94, 0], [0, 114, 178]];
const TINTS = { [-1]: "#fcf2eb", 0: "#fff", 1: "#ebf4f9" };

export class Plot {
  #pen;
  #shading = document.createElement("canvas");
  #box = [-5, -4, 5, 4];
  #sprites = new Map();

  constructor(canvas) {
    this.canvas = canvas;
    this.#pen = canvas.getContext("2d", { alpha: false });
  }

  /** Shows at least [left, bottom, right, top]. With no box, it only follows the canvas's size. */
  frame(box = this.#box) {
    const [left, bottom, right, top] = (this.#box = box);
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.density = Math.min(devicePixelRatio, 2);
    this.canvas.width = Math.round(this.width * this.density);
    this.canvas.height = Math.round(this.height * this.density);
    this.scale = Math.min(this.width / (right - left), this.height / (top - bottom));
    this.left = (left + right - this.width / this.scale) / 2;
    this.top = (bottom + top + this.height / this.scale) / 2;
    this.#sprites.clear();
  }

  toScreen({ x, y }) {
    return [(x - this.left) * this.scale, (this.top - y) * this.scale];
  }

  toPlane(across, down) {
    return { x: this.left + across / this.scale, y: this.top - down / this.scale };
  }

  clear() {
    this.#pen.setTransform(this.density, 0, 0, this.density, 0, 0);
    this.#pen.fillStyle = "#fff";
    this.#pen.fillRect(0, 0, this.width, this.height);
  }

  /** Asks `valuesAt` for about `nodes` places that cover the canvas, corner to corner. */
  sample(nodes, valuesAt) {
    const columns = Math.max(2, Math.round(Math.sqrt((nodes * this.width) / this.height)));
    const rows = Math.max(2, Math.round(nodes / columns));
    const dx = this.width / (columns - 1), dy = this.height / (rows - 1);
    const places = new Float64Array(2 * columns * rows);
    for (let row = 0, at = 0; row < rows; ++row) {
      for (let column = 0; column < columns; ++column) {
        places[at++] = this.left + (column * dx) / this.scale;
        places[at++] = this.top - (row * dy) / this.scale;
      }
    }
    return { values: valuesAt(places), columns, rows, dx, dy };
  }

  /** Tints each side by its decision value, and draws the boundary and the margins. */
  field(grid) {
    const { values, columns, rows, dx, dy } = grid;
    const image = new ImageData(columns, rows);
    for (let node = 0; node < values.length; ++node) {
      const shade = SHADES[values[node] > 0 ? 1 : 0];
      const depth = 0.2 * Math.tanh(Math.abs(values[node]));
      for (let k = 0; k < 3; ++k) image.data[4 * node + k] = 255 + depth * (shade[k] - 255);
      image.data[4 * node + 3] = 255;
    }
    Object.assign(this.#shading, { width: columns, height: rows });
    this.#shading.getContext("2d").putImageData(image, 0, 0);
    this.#pen.drawImage(this.#shading, -dx / 2, -dy / 2, columns * dx, rows * dy);
    this.axes();
    for (const [level, colour, width] of [[1, BLUE, 1], [-1, ORANGE, 1], [0, INK, 2]]) {
      this.#stroke({ colour, width }, (pen) =>
        trace(grid, level, (x0, y0, x1, y1) => {
          pen.moveTo(x0 * dx, y0 * dy);
          pen.lineTo(x1 * dx, y1 * dy);
        }));
    }
  }

  axes() {
    const pen = this.#pen;
    const step = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20].find((size) => size * this.scale >= 44) ?? 50;
    const rule = (tick, ...box) => {
      pen.fillStyle = tick === 0 ? "#1b243055" : "#1b243010";
      pen.fillRect(...box.map(Math.round));
    };
    for (let tick = Math.ceil(this.left / step); ; ++tick) {
      const across = (tick * step - this.left) * this.scale;
      if (!(across < this.width)) break;
      rule(tick, across, 0, 1, this.height);
      if (across > 24) this.#write(number(tick * step), across + 4, this.height - 6, "#66707d");
    }
    for (let tick = Math.floor(this.top / step); ; --tick) {
      const down = (this.top - tick * step) * this.scale;
      if (!(down < this.height)) break;
      rule(tick, 0, down, this.width, 1);
      if (down > 16) this.#write(number(tick * step), 5, down - 4, "#66707d");
    }
  }

  /** The line w·x + b = 0, as two far ends on the screen and a long normal, or null if unseen. */
  #place([w0, w1], b) {
    const length = Math.hypot(w0, w1), reach = this.width + this.height;
    if (!(length > 1e-12)) return null;
    const { x, y } = this.toPlane(this.width / 2, this.height / 2);
    const offset = ((w0 * x + w1 * y + b) / length) * this.scale;
    if (Math.abs(offset) > reach) return null;
    const nx = w0 / length, ny = -w1 / length;
    const cx = this.width / 2 - offset * nx, cy = this.height / 2 - offset * ny;
    return {
      from: [cx - ny * reach, cy + nx * reach],
      to: [cx + ny * reach, cy - nx * reach],
      normal: [2 * nx * reach, 2 * ny * reach],
    };
  }

  /** Tints the two sides of w·x + b = 0. */
  sides(w, b) {
    const pen = this.#pen, line = this.#place(w, b);
    if (!line) {
      const value = w[0] * this.left + w[1] * this.top + b;
      pen.fillStyle = TINTS[Math.sign(value)];
      pen.fillRect(0, 0, this.width, this.height);
      return;
    }
    for (const side of [1, -1]) {
      const beyond = (end) => end.map((value, axis) => value + side * line.normal[axis]);
      pen.beginPath();
      for (const corner of [line.from, line.to, beyond(line.to), beyond(line.from)]) {
        pen.lineTo(...corner);
      }
      pen.fillStyle = TINTS[side];
      pen.fill();
    }
  }

  line(w, b, style) {
    const line = this.#place(w, b);
    if (line) this.#join(line.from, line.to, style);
  }

  /** A boundary with its margins. */
  street(w, b) {
    this.line(w, b - 1, { colour: BLUE, width: 1 });
    this.line(w, b + 1, { colour: ORANGE, width: 1 });
    this.line(w, b, { width: 2.5 });
  }

  segment(from, to, style) {
    this.#join(this.toScreen(from), this.toScreen(to), style);
  }

  curve(places, style) {
    this.#stroke(style, (pen) => places.forEach((place) => pen.lineTo(...this.toScreen(place))));
  }

  /** Discs for the positive class and triangles for the negative. They may have an `opacity`. */
  points(points) {
    const size = this.pointSize(points.length);
    for (const point of points) {
      this.#pen.globalAlpha = point.opacity ?? 1;
      this.#stamp(point, point.label > 0 ? "disc" : "triangle", size, colourOf(point.label));
    }
    this.#pen.globalAlpha = 1;
  }

  pointSize(count) {
    return (count > 150 ? 4 : count > 30 ? 5.5 : 7) * (this.width < 500 ? 0.75 : 1);
  }

  ring(place, radius, colour = INK) {
    this.#stamp(place, "ring", Math.round(radius * 2) / 2, colour);
  }

  cross(place, colour) {
    const [x, y] = this.toScreen(place);
    this.#join([x - 11, y], [x + 11, y], { colour, width: 2 });
    this.#join([x, y - 11], [x, y + 11], { colour, width: 2 });
  }

  /** Above and to the right of `place`, or to the left if it would not fit. */
  label(place, text, gap = 10) {
    const [x, y] = this.toScreen(place), pen = this.#pen;
    pen.font = FONT;
    const width = pen.measureText(text).width;
    const start = x + gap + width < this.width ? x + gap : x - gap - width;
    pen.fillStyle = "#ffffffc0";
    pen.fillRect(start - 2, y - gap - 11, width + 4, 15);
    this.#write(text, start, y - gap, INK);
  }

  #write(text, x, y, colour) {
    Object.assign(this.#pen, { font: FONT, fillStyle: colour }).fillText(text, x, y);
  }

  #join(from, to, style) {
    this.#stroke(style, (pen) => {
      pen.moveTo(...from);
      pen.lineTo(...to);
    });
  }

  #stroke({ colour = INK, width = 1, dash = [] }, outline) {
    const pen = Object.assign(this.#pen, { strokeStyle: colour, lineWidth: width });
    pen.setLineDash(dash);
    pen.beginPath();
    outline(pen);
    pen.stroke();
  }

  /** Copying a ready picture to whole pixels is several times quicker than filling its outline. */
  #stamp(place, shape, size, colour) {
    const key = shape + size + colour, density = this.density;
    if (!this.#sprites.has(key)) this.#sprites.set(key, sprite(shape, size, colour, density));
    const picture = this.#sprites.get(key), side = picture.width / density;
    const corner = (centre) => Math.round((centre - side / 2) * density) / density;
    const [x, y] = this.toScreen(place).map(corner);
    this.#pen.drawImage(picture, x, y, side, side);
  }
}

function sprite(shape, size, colour, density) {
  const side = 2 * Math.ceil((1.35 * size + 2) * density);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d");
  pen.setTransform(density, 0, 0, density, side / 2, side / 2);
  if (shape === "triangle") {
    for (const [x, y] of [[0, -1.35], [1.17, 0.68], [-1.17, 0.68]]) pen.lineTo(x * size, y * size);
    pen.closePath();
  } else {
    pen.arc(0, 0, size, 0, 2 * Math.PI);
  }
  const isRing = shape === "ring";
  Object.assign(pen, { fillStyle: colour, lineJoin: "round" });
  Object.assign(pen, { strokeStyle: isRing ? colour : "#fff", lineWidth: isRing ? 1.25 : 2 });
  pen.stroke();
  if (!isRing) pen.fill();
  return canvas;
}
