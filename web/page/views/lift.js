// Points on a line, raised to the parabola (x, x²), where a straight boundary may part them.
import * as core from "../core.js";
import { button, byId, element, figures, number, slider, vector } from "../dom.js";
import { colourOf } from "../plot.js";
import { ballot, describeVotes } from "../votes.js";
import { say } from "../words.js";
import { drawSupport, shortfall } from "./support.js";

const PERCENTS = Array.from({ length: 51 }, (_, i) => 2 * i);
/** For points that the lift does not separate. */
const SOFT_C = 10;

const settings = { height: 0 };
let fit = null;

const place = ({ x }) => ({ x, y: (settings.height / 100) * x * x });

function verdict(key, isSeparable) {
  const text = say(key, say(isSeparable ? "separable" : "not_separable"));
  return element(`p.verdict.${isSeparable ? "good" : "bad"}`, {}, text);
}

export const lift = {
  columns: 1,
  box: [-3, -1, 3, 6.5],
  place,

  controls(scene) {
    const setHeight = (percent) => {
      byId("height").value = PERCENTS.indexOf(percent);
      byId("height").oninput();
      return percent < 100;
    };
    const play = () => {
      if (settings.height === 100) setHeight(0);
      scene.togglePlay(30, () => setHeight(Math.min(settings.height + 2, 100)));
    };
    return [
      element("div.buttons", {}, button("play", say("play"), play)),
      slider("height", settings, PERCENTS, scene.redraw, (percent) => `${percent}%`),
    ];
  },

  fit() {
    const [onLine, onPlane] = [1, 2].map(core.isSeparable);
    return (fit = { onLine, onPlane, ...core.fitLifted(onPlane ? Infinity : SOFT_C) });
  },

  ask: ({ points }, { x }) =>
    ballot(core.explain(core.SVM, [x]), (row) => ({ ...points[row], ...place(points[row]) })),

  draw({ plot, points }) {
    // The picture is the plane (x, x²) squeezed in height, so the boundary is squeezed with it.
    const w = [fit.w[0], fit.w[1] / (settings.height / 100)];
    const xs = Array.from({ length: 241 }, (_, i) => plot.toPlane((i * plot.width) / 240, 0).x);
    if (settings.height > 0) plot.sides(w, fit.b);
    plot.axes();
    if (settings.height === 0) return;
    const values = core.values(core.SVM, xs);
    for (let start = 0, end = 1; end < xs.length; ++end) {
      if (values[end] > 0 === values[start] > 0 && end + 1 < xs.length) continue;
      const style = { colour: `${colourOf(values[start])}70`, width: 6 };
      plot.segment({ x: xs[start], y: 0 }, { x: xs[end], y: 0 }, style);
      start = end;
    }
    plot.curve(xs.map((x) => place({ x })), { colour: "#8892a0", width: 1.5 });
    for (const point of points.length <= 60 ? points : []) {
      plot.segment(point, place(point), { colour: "#8892a0", dash: [2, 4] });
    }
    plot.street(w, fit.b);
    drawSupport(plot, points.map(place), fit);
  },

  describe: ({ question, ballot }) => [
    shortfall(fit),
    verdict("on_line", fit.onLine),
    verdict("on_plane", fit.onPlane),
    figures(["w", vector(fit.w)], ["b", number(fit.b)]),
    describeVotes([question?.x], ballot, ["y α", "φ(xᵢ) · φ(x)"]),
  ],
};
