// Replays the updates that the library's perceptron recorded, with w, b, α and the Gram matrix.
import * as core from "../core.js";
import { button, byId, element, figures, mark, note, number, table, vector } from "../dom.js";
import { GREEN } from "../plot.js";
import { ballot, describeVotes } from "../votes.js";
import { say } from "../words.js";

const GRAM_ROWS = 6;

let fit = null;
let step = 0;

const planeAt = (count) => (count ? fit.path.slice(3 * count - 3, 3 * count) : [0, 0, 0]);

/** The rows that were updated last, and then the first ones. */
function rowsInView(count) {
  const rows = new Set();
  for (let at = step - 1; at >= 0 && rows.size < GRAM_ROWS; --at) rows.add(fit.rows[at]);
  for (let row = 0; row < count && rows.size < GRAM_ROWS; ++row) rows.add(row);
  return [...rows].sort((a, b) => a - b);
}

function describeGram(points) {
  const rows = rowsInView(points.length), alphas = points.map(() => 0);
  for (const row of fit.rows.subarray(0, step)) ++alphas[row];
  const product = (i, j) => number(points[i].x * points[j].x + points[i].y * points[j].y);
  const cells = (i) =>
    [[mark(points[i].label), i + 1], alphas[i], ...rows.map((j) => product(i, j))];
  const gram = table("gram", ["i", "α", ...rows.map((j) => j + 1)], rows.map(cells));
  gram.querySelector("tbody").rows[rows.indexOf(fit.rows[step - 1])]?.classList.add("current");
  const caption = say(rows.length < points.length ? "gram_part" : "gram_whole", points.length);
  return [element("h2", {}, say("gram")), gram, note(caption)];
}

function describeStep(points) {
  if (step === fit.rows.length) {
    const outcome = fit.converged ? "converged" : fit.isSeparable ? "needs_more" : "never_ends";
    const text = say(outcome, step, fit.passes);
    return element(`p.verdict.${fit.converged ? "good" : "bad"}`, {}, text);
  }
  if (step === 0) return element("p.verdict", {}, say("at_start"));
  const row = fit.rows[step - 1];
  return element("p.verdict", {}, say("updated", row + 1, points[row].label > 0 ? "+" : "−"));
}

export const perceptron = {
  columns: 2,

  controls(scene) {
    const go = (wanted) => {
      if (!fit) return;
      step = Math.min(Math.max(wanted, 0), fit.rows.length);
      scene.ask(null);
    };
    const byHand = (wanted) => () => {
      scene.stop();
      go(wanted());
    };
    const play = () => {
      if (step === fit?.rows.length) go(0);
      const tick = () => {
        go(step + 1);
        return step < fit?.rows.length;
      };
      scene.togglePlay(fit?.rows.length > 40 ? 80 : 700, tick);
    };
    const steps = element("input", { id: "steps", type: "range", min: 0 });
    steps.oninput = byHand(() => steps.valueAsNumber);
    const label = element("label", { htmlFor: "steps" }, say("update"));
    return [
      element("div.buttons", {}, [
        button("restart", say("restart"), byHand(() => 0)),
        button("back", say("back"), byHand(() => step - 1)),
        button("step", say("step"), byHand(() => step + 1)),
        button("play", say("play"), play),
        button("finish", say("finish"), byHand(() => Infinity)),
      ]),
      element("div.slider", {}, label, steps, element("output", { id: "count" })),
    ];
  },

  /** Forgets the fit. A lesson on new points starts at the beginning. */
  reset() {
    [fit, step] = [null, 0];
  },

  fit({ points }) {
    const wasAtEnd = step === fit?.rows.length;
    fit = core.fitPerceptron(points.length, true);
    fit.isSeparable = fit.converged || core.isSeparable(1);
    step = wasAtEnd ? fit.rows.length : Math.min(step, fit.rows.length);
    return fit;
  },

  /** It is the finished model that votes. */
  ask({ points }, { x, y }) {
    step = fit.rows.length;
    return ballot(core.explain(core.PERCEPTRON, [x, y]), (row) => points[row]);
  },

  draw({ plot, points }) {
    const [w0, w1, b] = planeAt(step), before = planeAt(Math.max(step - 1, 0));
    const isOver = fit.converged && step === fit.rows.length;
    plot.sides([w0, w1], b);
    plot.axes();
    if (!isOver) plot.line(before, before[2], { colour: "#8892a0", width: 1.5, dash: [5, 5] });
    plot.line([w0, w1], b, { width: 2.5 });
    if (step && !isOver) plot.ring(points[fit.rows[step - 1]], 14, GREEN);
    if (points.length <= 30) points.forEach((point, i) => plot.label(point, String(i + 1)));
  },

  describe({ points, question, ballot }) {
    const [w0, w1, b] = planeAt(step);
    Object.assign(byId("steps"), { max: fit.rows.length, value: step });
    byId("count").textContent = `${step} / ${fit.rows.length}`;
    return [
      describeStep(points),
      figures(["w", vector([w0, w1])], ["b", number(b)]),
      describeGram(points),
      describeVotes([question?.x, question?.y], ballot, ["y α", "xᵢ · x"]),
    ];
  },
};
