// An online SVM that follows a drifting stream, forgets old samples, and keeps within a budget.
import { stream as learner } from "../core.js";
import { button, element, figures, note, number, slider } from "../dom.js";
import { driftingSample, noise } from "../presets.js";
import { ballot, describeVotes } from "../votes.js";
import { say } from "../words.js";
import { nodesFor } from "./support.js";

const BUDGETS = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, Infinity];
const HALF_LIVES = [10, 15, 20, 30, 50, 70, 100, 150, 200];
const WINDOW = 500, FIRST_SAMPLES = 200;
/** By then a sample has 3% of its weight, and can hardly be seen. */
const HALF_LIVES_KEPT = 5;

const settings = { budget: 16, half_life: 50 };
let history, waiting, normal, clock, held, isStarted;

function receive(count) {
  for (let i = 0; i < count; ++i) waiting.push(driftingSample(++clock, normal));
}

function reset() {
  [history, waiting, normal, clock, isStarted] = [[], [], noise(20_260_102), 0, false];
  receive(FIRST_SAMPLES);
}

/** A learner's options are fixed, so a new one learns the recent past again. */
function start() {
  const { half_life: halfLife, budget } = settings, maxAge = HALF_LIVES_KEPT * halfLife;
  const options = { c: 3, gamma: 0.3, halfLife, maxAge, window: WINDOW };
  learner.start({ ...options, budget: Number.isFinite(budget) ? budget : 0 });
  waiting = [...history, ...waiting].filter(({ date }) => clock - date <= maxAge);
  history = history.filter(({ date }) => clock - date > maxAge);
  isStarted = true;
}

function samplesOf({ x, labels, dates, ids }) {
  return new Map(
    Array.from(ids, (id, i) => {
      const age = clock - dates[i], opacity = 0.5 ** (age / settings.half_life);
      return [id, { x: x[2 * i], y: x[2 * i + 1], label: labels[i], age, opacity }];
    }));
}

reset();

export const stream = {
  box: [-4.5, -4.2, 4.5, 4.2],
  points: () => [...held.samples.values()],

  controls(scene) {
    const then = (action) => () => {
      action();
      scene.refit();
      return true;
    };
    const advance = then(() => receive(1)), restart = then(() => (isStarted = false));
    return [
      element("div.buttons", {}, [
        button("restart", say("restart"), then(reset)),
        button("step", say("step"), advance),
        button("play", say("play"), () => scene.togglePlay(25, advance)),
      ]),
      slider("budget", settings, BUDGETS, restart),
      slider("half_life", settings, HALF_LIVES, restart),
    ];
  },

  add: (point) => waiting.push({ ...point, date: clock }),

  fit() {
    if (!isStarted) start();
    held = learner.learn(waiting);
    [history, waiting] = [[...history, ...waiting].slice(-WINDOW), []];
    held.samples = samplesOf(held);
    held.voters = learner.explain([0, 0]).voters;
    return held;
  },

  ask: (scene, { x, y }) => ballot(learner.explain([x, y]), (id) => held.samples.get(id)),

  draw({ plot, isFine }) {
    // The learner answers one place at a time, which costs as much as some voters more.
    plot.field(plot.sample(nodesFor(2 * held.voters.length + 150, isFine), learner.values));
    for (const id of held.voters) plot.ring(held.samples.get(id), 9);
  },

  describe: ({ question, ballot }) => [
    figures(
      [say("time"), clock],
      [say("held"), held.samples.size],
      [say("support_vectors"), held.support],
      [say("voters"), held.voters.length]),
    note(say("budget_error", number(100 * held.error, 2))),
    describeVotes([question?.x, question?.y], ballot, ["β", "k(xᵢ, x)"]),
  ],
};
