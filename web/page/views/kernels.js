// An SVM with a choice of kernel, C and γ, and what they do to α.
import * as core from "../core.js";
import { byId, choice, figures, note, number, slider, vector } from "../dom.js";
import { ballot, describeVotes } from "../votes.js";
import { say } from "../words.js";
import * as support from "./support.js";

const settings = { kernel: "rbf", c: 10, gamma: 0.3 };
let fit = null;

export const kernels = {
  columns: 2,

  controls(scene) {
    const changeKernel = () => {
      byId("gamma").disabled = settings.kernel === "linear";
      scene.refit();
    };
    const gamma = slider("gamma", settings, support.GAMMAS, scene.refit);
    gamma.querySelector("input").disabled = settings.kernel === "linear";
    return [
      choice("kernel", settings, core.KERNELS, changeKernel),
      slider("c", settings, support.CS, scene.refit),
      gamma,
    ];
  },

  fit: () => (fit = core.fitSvm(settings.kernel, settings.c, settings.gamma)),

  ask: ({ points }, { x, y }) => ballot(core.explain(core.SVM, [x, y]), (row) => points[row]),

  draw({ plot, points, isFine }) {
    const nodes = support.nodesFor(support.supportOf(fit).length, isFine);
    plot.field(plot.sample(nodes, (places) => core.values(core.SVM, places)));
    support.drawSupport(plot, points, fit);
  },

  describe: ({ points, question, ballot }) => [
    support.shortfall(fit),
    support.describeAlphas(points, fit, settings.c),
    figures(...support.roleCounts(fit)),
    note(say("objectives", number(fit.primal, 5), number(fit.dual, 5))),
    fit.w && figures(["w", vector(fit.w)], ["b", number(fit.b)]),
    describeVotes([question?.x, question?.y], ballot, ["y α", "k(xᵢ, x)"]),
  ],
};
