// The perceptron, least squares and a linear SVM on the same points.
import * as core from "../core.js";
import { choice, element, number, slider, table, vector } from "../dom.js";
import { GREEN } from "../plot.js";
import { ballot, describeVotes } from "../votes.js";
import { say } from "../words.js";
import { CS, drawSupport, shortfall } from "./support.js";

/** In the order of the core's numbers for them. */
const MODELS = ["perceptron", "least_squares", "svm"];

const settings = { c: 10, voter: "svm" };
let fits = null;

const name = (model) => [element(`i.stroke.${model}`), say(model)];

export const compare = {
  columns: 2,

  controls: (scene) => [
    slider("c", settings, CS, scene.refit),
    choice("voter", settings, MODELS, scene.redraw, name),
  ],

  fit({ points }) {
    fits = [
      core.fitPerceptron(points.length, false),
      core.fitLeastSquares(),
      core.fitSvm("linear", settings.c, 0),
    ];
    const places = points.flatMap(({ x, y }) => [x, y]);
    fits.forEach((fit, model) => {
      const margins = core.values(model, places).map((value, i) => value * points[i].label);
      fit.mistakes = margins.filter((margin) => margin <= 0).length;
      fit.nearest = Math.min(...margins) / Math.hypot(...fit.w);
    });
    return fits;
  },

  ask: ({ points }, { x, y }) =>
    ballot(core.explain(MODELS.indexOf(settings.voter), [x, y]), (row) => points[row]),

  draw({ plot, points }) {
    const [perceptron, squares, svm] = fits, chosen = fits[MODELS.indexOf(settings.voter)];
    plot.sides(chosen.w, chosen.b);
    plot.axes();
    plot.line(perceptron.w, perceptron.b, { colour: "#8a4f9e", width: 2.5, dash: [3, 4] });
    plot.line(squares.w, squares.b, { colour: GREEN, width: 2.5, dash: [11, 6] });
    plot.street(svm.w, svm.b);
    drawSupport(plot, points, svm);
  },

  describe({ question, ballot }) {
    const row = ({ w, b, mistakes, nearest }, model) =>
      [name(MODELS[model]), vector(w), number(b), mistakes, mistakes ? "–" : number(nearest, 2)];
    const isSquares = settings.voter === "least_squares";
    const factors = isSquares ? [say("weight"), "y"] : ["y α", "xᵢ · x"];
    return [
      shortfall(fits[core.SVM]),
      table("models", ["", "w", "b", say("mistakes"), say("margin")], fits.map(row)),
      !fits[core.PERCEPTRON].converged && element("p.note", {}, say("unfinished", fits[0].passes)),
      describeVotes([question?.x, question?.y], ballot, factors),
    ];
  },
};
