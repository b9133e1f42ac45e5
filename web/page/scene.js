// The state of the lesson, and the one routine that refits, draws and describes it.
import * as core from "./core.js";
import { MOST_POINTS } from "./csv.js";
import { byId, element } from "./dom.js";
import { GREEN, Plot } from "./plot.js";
import { LINE_PRESETS, PLANE_PRESETS, boxAround } from "./presets.js";
import { drawQuestion, drawVotes } from "./votes.js";
import { Refusal, say } from "./words.js";

/** After this many milliseconds with no change, the picture is drawn again in more detail. */
const REST = 150;
/** On more points, the last digits of an SVM wait for that rest. */
const MOST_POLISHED = 250;

/** The points of the views that have one column, and of those that have two. */
const sets = {
  1: { presets: LINE_PRESETS, preset: "middle", points: LINE_PRESETS.middle() },
  2: { presets: PLANE_PRESETS, preset: "textbook", points: PLANE_PRESETS.textbook() },
};

let isStale = true, isRough = false;
let frame = 0, resting = 0, playing = 0, cursor = null, trouble = null;

const isCrowded = () => scene.points.length > MOST_POLISHED;

function fit(isFine) {
  const { view, points } = scene;
  if (view.columns) {
    if (points.length === 0) throw new Refusal("no_points");
    if (points.every((point) => point.label === points[0].label)) throw new Refusal("one_class");
    core.setPoints(points, view.columns, isFine || !isCrowded());
  }
  return view.fit(scene);
}

/** Gives what `work` does. If the points allow no answer, it keeps the reason. */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) trouble = error;
    else if (!(error instanceof core.CoreError)) throw error;
    else if (error.message.includes("not separable")) trouble = new Refusal("no_hard_margin");
    else trouble = new Refusal("core_error", error.message);
    return null;
  }
}

function draw(isFine) {
  const { view, plot, ballot } = scene, question = scene.question && placeOf(scene.question);
  scene.isFine = isFine;
  plot.clear();
  if (trouble) plot.axes();
  else view.draw(scene);
  if (ballot) drawVotes(plot, question, ballot);
  plot.points(view.points?.() ?? scene.points.map((point) => ({ ...point, ...placeOf(point) })));
  if (ballot) drawQuestion(plot, question, ballot);
  if (cursor) plot.cross(cursor, GREEN);
}

function rest() {
  if (!isRough) return draw(true);
  isStale = true;
  scene.render(true);
}

const placeOf = (point) => scene.view.place?.(point) ?? point;
const onSet = ({ x, y }) => ({ x, y: scene.view.columns === 1 ? 0 : y });

/**
 * A view has `controls`, `fit`, `ask`, `draw` and `describe`, which take the scene. It has either
 * `columns`, and then uses the scene's points, or `points` and `add` of its own.
 */
export const scene = {
  plot: new Plot(byId("plot")),
  view: null,
  tool: "ask",
  result: null,
  question: null,
  ballot: null,

  get set() {
    return sets[scene.view.columns];
  },
  get points() {
    return scene.set?.points ?? [];
  },

  /** Brings the page up to date at once. */
  render(isFine = false) {
    cancelAnimationFrame(frame);
    clearTimeout(resting);
    frame = 0;
    if (isStale) {
      [isStale, isRough, trouble] = [false, !isFine && isCrowded(), null];
      scene.result = attempt(() => fit(isFine));
    }
    const { view, question } = scene;
    scene.ballot = question && !trouble ? attempt(() => view.ask(scene, question)) : null;
    draw(isFine);
    const parts = trouble ? [element("p.verdict.bad", {}, trouble.text())] : view.describe(scene);
    byId("readout").replaceChildren(...parts.flat(2).filter(Boolean));
    if (!isFine) resting = setTimeout(() => frame || rest(), REST);
  },

  redraw() {
    frame ||= requestAnimationFrame(() => scene.render());
  },

  refit() {
    isStale = true;
    scene.redraw();
  },

  /** Shows a view from its beginning, with its points or with these. */
  open(view, replacement = {}) {
    scene.stop();
    Object.assign(scene, { view, question: null });
    Object.assign(scene.set ?? {}, replacement);
    view.reset?.();
    scene.plot.frame(view.box ?? boxAround(scene.points));
    scene.refit();
  },

  /** Calls `tick` every `period` milliseconds for as long as it returns true, or stops that. */
  togglePlay(period, tick) {
    if (playing) return scene.stop();
    playing = setInterval(() => tick() || scene.stop(), period);
    byId("play").textContent = say("pause");
  },

  stop() {
    clearInterval(playing);
    playing = 0;
    byId("play")?.replaceChildren(say("play"));
  },

  places: () => scene.points.map(placeOf),

  add(place) {
    const point = { ...onSet(place), label: scene.tool === "positive" ? 1 : -1 };
    if (scene.view.add) scene.view.add(point);
    else if (scene.points.length < MOST_POINTS) scene.points.push(point);
    else byId("notice").textContent = say("full", MOST_POINTS);
    scene.refit();
  },

  move(index, place) {
    Object.assign(scene.points[index], onSet(place));
    scene.refit();
  },

  remove(index) {
    scene.points.splice(index, 1);
    scene.refit();
  },

  ask(place) {
    scene.question = place && onSet(place);
    scene.redraw();
  },

  point(place) {
    cursor = place;
    scene.redraw();
  },
};
