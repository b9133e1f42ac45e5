// Shows who votes at the place that was asked about: as lines on the plot, and as a sum.
import { element, mark, note, number, table, vector } from "./dom.js";
import { INK, colourOf } from "./plot.js";
import { say } from "./words.js";

const LISTED = 5, DRAWN = 40;

/** A tally's votes, largest first. `voterOf` gives the point behind each. */
export function ballot({ value, bias, voters, weights, factors }, voterOf) {
  const votes = Array.from(voters, (index, i) => {
    const [weight, factor] = [weights[i], factors[i]];
    return { index, voter: voterOf(index), weight, factor, size: weight * factor };
  });
  return { value, bias, votes };
}

export function drawVotes(plot, place, { votes }) {
  const largest = Math.abs(votes[0]?.size) || 1;
  for (const { voter, size } of votes.slice(0, DRAWN).reverse()) {
    const share = Math.abs(size) / largest;
    const style = { colour: `${colourOf(size)}90`, width: 5 * share };
    if (share > 0.02) plot.segment(place, voter, style);
  }
}

export function drawQuestion(plot, place, { value }) {
  plot.cross(place, INK);
  plot.label(place, `f = ${number(value)}`);
}

/** `factors` names the two numbers whose product is a vote. */
export function describeVotes(coordinates, ballot, factors) {
  if (!ballot) return [element("h2", {}, say("who_votes")), note(say("ask_hint"))];
  const { value, bias, votes } = ballot;
  const row = ({ index, voter, weight, factor, size }) => [
    [mark(voter.label), voter.age === undefined ? index + 1 : say("aged", voter.age)],
    ...[weight, factor, size].map((part) => number(part)),
  ];
  const rows = votes.slice(0, LISTED).map(row), rest = votes.slice(LISTED);
  const others = rest.reduce((sum, vote) => sum + vote.size, 0);
  if (rest.length) rows.push([say("others", rest.length), "", "", number(others)]);
  rows.push(["b", "", "", number(bias)], ["f(x)", "", "", [mark(value), number(value)]]);
  return [
    element("h2", {}, say("who_votes_at", vector(coordinates))),
    table("votes", [say("point"), ...factors, say("vote")], rows),
  ];
}
