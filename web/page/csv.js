// Reads labelled points from a CSV file.
import { Refusal } from "./words.js";

export const MOST_POINTS = 2000;
const MOST_BYTES = 5_000_000;

const MISSING = /^(|na|n\/a|nan|null|none|\?|-|#n\/a)$/i;
const LABEL_NAME = /^(label|class|target|y|类别|标签|分类)$/i;
const ID_NAME = /^(|id|index|row|no\.?|#|unnamed: 0|序号|编号)$/i;

/** The rows that are not empty or comments, each with its `line`. */
function split(text, delimiter) {
  const space = delimiter === "\t" ? " *" : "[ \t]*";
  const cell = `${space}(?:"((?:[^"]|"")*)"${space}|([^${delimiter}\n]*))(${delimiter}|\n)`;
  const rows = [];
  let cells = [], line = 1, start = 1;
  for (const [whole, quoted, plain, end] of text.matchAll(new RegExp(cell, "gy"))) {
    cells.push((quoted?.replaceAll('""', '"') ?? plain).trim());
    line += whole.split("\n").length - 1;
    if (end !== "\n") continue;
    if (cells.some(Boolean) && !/^#./.test(cells[0])) rows.push({ cells, line: start });
    [cells, start] = [[], line];
  }
  return rows;
}

function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, next) => (next[1] >= best[1] ? next : best), [0, 0]);
}

/** By the delimiter that gives most rows one width. A comma comes last, as it may be decimal. */
function splitBest(text) {
  let best = { rows: [], width: 0, count: 0 };
  for (const delimiter of ["\t", ";", "|", ","]) {
    const rows = split(text, delimiter);
    const [width, count] = commonest(rows.map((row) => row.cells.length).filter((n) => n > 1));
    if (count > 1.5 * best.count) best = { rows, width, count };
  }
  return best;
}

function toNumber(cell = "") {
  const text = cell.replace("−", "-").replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(text) ? Number(text) : NaN;
}

const isNumber = (cell) => !Number.isNaN(toNumber(cell));
const folded = (cell) => cell.normalize().toLowerCase();
const classOf = (cell) => (isNumber(cell) ? String(toNumber(cell)) : folded(cell));

/** Parts the rows of data from the header, and from any title above that. */
function findTable(text) {
  const { rows, width } = splitBest(text);
  const filled = (row) => row.cells.filter(Boolean).length;
  const first = rows.findIndex((row) => filled(row) > 1 && row.cells.some(isNumber));
  if (first < 0) throw new Refusal("csv_no_table");
  const header = rows.slice(0, first).findLast((row) => filled(row) > 1)?.cells ?? [];
  const body = rows.slice(first).filter((row) => row.cells.join() !== header.join());
  const ragged = body.find(({ cells }) => cells.length < width || cells.slice(width).some(Boolean));
  if (ragged) throw new Refusal("csv_ragged", ragged.line, ragged.cells.length, width);
  if (body.length > MOST_POINTS) throw new Refusal("csv_long", body.length, MOST_POINTS);
  const columns = Array.from({ length: width }, (_, place) => {
    const cells = body.map((row) => row.cells[place]);
    const present = cells.filter((cell) => !MISSING.test(cell));
    const name = header[place] || `#${place + 1}`;
    return { name, heading: header[place], cells, present, classes: new Set(present.map(classOf)) };
  });
  return { columns: columns.filter((column) => column.present.length), body };
}

/** The last column with two values, unless one has a name that says it is the label. */
function findLabels(columns) {
  const named = columns.filter((column) => LABEL_NAME.test(column.name));
  const hasTwo = (column) => column.classes.size === 2;
  const found = named.findLast(hasTwo) ?? columns.findLast(hasTwo);
  if (found) return found;
  const { name, classes } = columns.at(-1);
  throw new Refusal("csv_classes", name, classes.size);
}

/** A first column that counts the rows is none, if there are enough without it. */
function findCoordinates(columns, count) {
  const isNumeric = ({ present }) => 2 * present.filter(isNumber).length > present.length;
  const numeric = columns.filter(isNumeric);
  const counts = (cells) => [0, 1].some((first) => cells.every((cell, i) => cell - first === i));
  const isId = ({ heading, cells }) => ID_NAME.test(heading ?? "?") || counts(cells);
  const usable = numeric.length > count && isId(numeric[0]) ? numeric.slice(1) : numeric;
  if (usable.length < count) throw new Refusal("csv_numbers", count);
  return usable.slice(0, count);
}

function readNumbers({ name, cells, present }, body) {
  // A comma is read as a decimal mark, unless the column has points too, or it could always group.
  const commas = present.filter((cell) => cell.includes(","));
  const isDoubtful =
    present.some((cell) => cell.includes(".")) ||
    commas.every((cell) => /^[-+]?[1-9]\d{0,2},\d{3}$/.test(cell));
  return cells.map((cell, i) => {
    if (MISSING.test(cell)) return NaN;
    if (!isNumber(cell)) throw new Refusal("csv_not_number", body[i].line, cell, name);
    if (isDoubtful && cell.includes(",")) throw new Refusal("csv_comma", body[i].line, cell);
    return toNumber(cell);
  });
}

/** Standardises axes whose numbers would not suit the sliders. Returns whether it did. */
function rescale(points, axes) {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const moments = axes.map((axis) => {
    const centre = mean(points.map((point) => point[axis]));
    return { axis, centre, spread: Math.sqrt(mean(points.map((p) => (p[axis] - centre) ** 2))) };
  });
  const reach = axes.length === 1 ? 3 : 20;
  const fits = ({ axis, spread }) =>
    spread > 0.25 && points.every((p) => Math.abs(p[axis]) <= reach);
  if (moments.every(fits)) return false;
  for (const { axis, centre, spread } of moments) {
    for (const point of points) point[axis] = (point[axis] - centre) / (spread || 1);
  }
  return true;
}

async function textOf(file) {
  if (file.size > MOST_BYTES) throw new Refusal("csv_large", MOST_BYTES / 1e6);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  try {
    return `${new TextDecoder(encoding, { fatal: true }).decode(bytes)}\n`.replace(/\r\n?/g, "\n");
  } catch {
    throw new Refusal("csv_encoding");
  }
}

/** Points with `count` coordinates, and what was done to get them. Throws a `Refusal`. */
export async function readPoints(file, count) {
  const { columns, body } = findTable(await textOf(file));
  const labels = findLabels(columns);
  const coordinates = findCoordinates(columns.filter((column) => column !== labels), count);
  const [xs, ys] = coordinates.map((column) => readNumbers(column, body));
  // As in the library, the class that sorts last is the positive one.
  const classes = [...labels.classes].sort((a, b) => a - b || (a < b ? -1 : 1));
  const labelOf = (cell) => [-1, 1][classes.indexOf(classOf(cell))];
  const points = labels.cells
    .map((cell, i) => ({ x: xs[i], y: ys ? ys[i] : 0, label: labelOf(cell) }))
    .filter(({ x, y, label }) => !Number.isNaN(x + y + label));
  if (points.length === 0) throw new Refusal("csv_no_table");
  return {
    points,
    axes: coordinates.map((column) => column.name),
    classes: classes.map((key) => labels.present.find((cell) => classOf(cell) === key)),
    skipped: body.length - points.length,
    rescaled: rescale(points, ["x", "y"].slice(0, count)),
  };
}
