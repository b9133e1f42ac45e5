// What the views of an SVM share: the sliders' stops, the rings and the chart of α.
import { ROLES } from "../core.js";
import { decades, element, note, number } from "../dom.js";
import { colourOf } from "../plot.js";
import { say } from "../words.js";

export const CS = [...decades(-2, 3), Infinity];
export const GAMMAS = decades(-2, 1);

/** The most work for one picture, while the hand moves and once it rests: time against detail. */
const ROUGH = { values: 250_000, nodes: 4000 }, FINE = { values: 5_000_000, nodes: 24_000 };

export function nodesFor(voters, isFine) {
  const { values, nodes } = isFine ? FINE : ROUGH;
  return Math.min(nodes, values / Math.max(voters, 1));
}

export const supportOf = ({ alphas }) => [...alphas.keys()].filter((i) => alphas[i] > 0);

/** A ring grows with its α, which is written beside it if there is room. */
export function drawSupport(plot, places, fit) {
  const support = supportOf(fit), largest = Math.max(...fit.alphas);
  const size = plot.pointSize(places.length), isCrowded = support.length > 60;
  const hasRoom = support.length <= plot.width / 70 && places.length <= 25;
  for (const i of support) {
    const radius = size * (1.45 + (isCrowded ? 0.3 : 0.8) * Math.sqrt(fit.alphas[i] / largest));
    plot.ring(places[i], radius, isCrowded ? "#1b243080" : undefined);
    if (hasRoom) {
      plot.label(places[i], `α = ${number(fit.alphas[i], 2)}`, 0.8 * radius + 2);
    }
  }
}

const chart = element("canvas.bars", { width: 720, height: 110, role: "img" });

/** A bar for each point's α, largest first. */
export function describeAlphas(points, { alphas }, c) {
  const pen = chart.getContext("2d"), top = Math.max(...alphas);
  const byHeight = (i, j) => alphas[j] - alphas[i] || points[j].label - points[i].label;
  const order = [...alphas.keys()].sort(byHeight);
  const pitch = Math.min(chart.width / order.length, 60), gap = pitch > 5 ? pitch / 5 : 0;
  pen.clearRect(0, 0, chart.width, chart.height);
  order.forEach((i, rank) => {
    const height = Math.max(2, (chart.height * alphas[i]) / top || 0);
    pen.fillStyle = alphas[i] > 0 ? colourOf(points[i].label) : "#aab2bd";
    pen.fillRect(rank * pitch, chart.height - height, gap ? pitch - gap : pitch + 0.5, height);
  });
  chart.ariaLabel = say("alphas", top >= c * (1 - 1e-9) ? `C = ${number(c)}` : number(top));
  return [chart, note(chart.ariaLabel)];
}

export function roleCounts({ roles }) {
  return ROLES.map((role, code) => [say(role), roles.filter((own) => own === code).length]);
}

export const shortfall = (fit) =>
  !fit.converged && element("p.verdict.bad", {}, say("stopped_short"));
