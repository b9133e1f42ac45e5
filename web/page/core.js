// Calls the C++ library. Every model on the page is fitted and evaluated behind these functions.
import loadModule from "./margent.js";

export const PERCEPTRON = 0, LEAST_SQUARES = 1, SVM = 2;
export const KERNELS = ["linear", "poly", "rbf"];
export const ROLES = ["outside_margin", "on_margin", "inside_margin", "misclassified"];

/** The library's own message, in English. */
export class CoreError extends Error {}

let wasm;

export async function load() {
  wasm = await loadModule();
}

/** Gives the reply's arrays by name. See exchange.hpp. */
function call(name, input, ...options) {
  // Memory may grow in any call, so its view is taken afresh each time.
  const start = wasm._web_input(input.length) / 8;
  wasm.HEAPF64.set(input, start);
  const succeeded = wasm[`_web_${name}`](...options);
  const words = wasm.UTF8ToString(wasm._web_words());
  if (!succeeded) throw new CoreError(words);
  const reply = {};
  let at = wasm._web_arrays() / 8;
  for (const field of words.split(" ").slice(0, -1)) {
    const length = wasm.HEAPF64[at++];
    reply[field] = wasm.HEAPF64.slice(at, (at += length));
  }
  return reply;
}

/** Turns the named arrays, which have one element, into numbers. */
function withNumbers(reply, ...fields) {
  for (const field of fields) reply[field] = reply[field][0];
  return reply;
}

const machine = (reply) => withNumbers(reply, "b", "converged", "primal", "dual");
const tally = (reply) => withNumbers(reply, "value", "bias");

/** With one column, a point's y is not used. */
export function setPoints(points, columns, polish) {
  const places = points.flatMap(({ x, y }) => (columns === 1 ? [x] : [x, y]));
  call("set_points", [...places, ...points.map((point) => point.label)], columns, polish);
}

export function fitPerceptron(rows, record) {
  // Points that no line separates use every pass, so more points get fewer.
  const passes = Math.min(2000, Math.ceil(50_000 / rows));
  return { passes, ...withNumbers(call("fit_perceptron", [], passes, record), "b", "converged") };
}

export const fitLeastSquares = () => withNumbers(call("fit_least_squares", []), "b");
export const fitSvm = (kernel, c, gamma) =>
  machine(call("fit_svm", [], KERNELS.indexOf(kernel), c, gamma));
export const fitLifted = (c) => machine(call("fit_lifted", [], c));
export const isSeparable = (degree) => call("separable", [], degree).separable[0] === 1;
export const values = (model, places) => call("values", places, model).values;
export const explain = (model, place) => tally(call("explain", place, model));

export const stream = {
  start: ({ c, gamma, halfLife, maxAge, window, budget }) =>
    call("stream_start", [], c, gamma, halfLife, maxAge, window, budget),
  learn(samples) {
    const input = samples.flatMap(({ x, y, label, date }) => [x, y, label, date]);
    return withNumbers(call("stream_learn", input), "support", "error");
  },
  values: (places) => call("stream_values", places).values,
  explain: (place) => tally(call("stream_explain", place)),
};
