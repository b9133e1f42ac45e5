// The ready-made sets of points. They are seeded, so a whole class sees the same ones.

/** Gives normal deviates, from Park and Miller's generator. */
export function noise(seed) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** The labels alternate. `centre(label, share)` is given how far through the set a point is. */
function scatter(count, spread, centre) {
  const normal = noise(20_260_101);
  return Array.from({ length: count }, (_, i) => {
    const label = i % 2 ? -1 : 1;
    const [x, y] = centre(label, i / count).map((at) => at + spread * normal());
    return { x: Math.round(x * 100) / 100, y: Math.round(y * 100) / 100, label };
  });
}

const listed = (...rows) => rows.map(([x, y, label]) => ({ x, y, label }));
const polar = (radius, turns) => [Math.cos, Math.sin].map((f) => radius * f(2 * Math.PI * turns));

function moon(label, share) {
  const [x, y] = polar(2.6, share / 2);
  return [label * (x - 1.3), label * (y - 0.6)];
}

export const PLANE_PRESETS = {
  textbook: () => listed([3, 3, 1], [4, 3, 1], [1, 1, -1]),
  apart: () => scatter(24, 0.75, (label) => [1 + 1.5 * label, 1 + label]),
  far: () => [
    ...scatter(24, 0.5, (label) => [1.2 * label - 2, 0.6 * label - 1]),
    ...scatter(20, 0.5, () => [7, 3]).filter((point) => point.label > 0),
  ],
  overlap: () => scatter(80, 1.1, (label) => [1.2 * label, 0.7 * label]),
  moons: () => scatter(100, 0.45, moon),
  rings: () => scatter(100, 0.3, (label, share) => polar(label > 0 ? 1.1 : 3, share)),
  xor: () => listed([2, 2, 1], [-2, -2, 1], [2, -2, -1], [-2, 2, -1]),
  crowd: () => scatter(500, 0.6, moon),
  empty: () => [],
};

const onLine = (label, ...places) => places.map((x) => ({ x, y: 0, label }));

export const LINE_PRESETS = {
  middle: () => [...onLine(1, -2.4, -2, -1.6, 1.9, 2.3), ...onLine(-1, -0.5, -0.1, 0.4, 1.1)],
  stripes: () => [...onLine(1, -2.3, -1.9, 0.4, 0.9), ...onLine(-1, -0.9, -0.4, 1.8, 2.3)],
  empty: () => [],
};

/** Two clouds that circle each other, once in 1,200 samples. */
export function driftingSample(date, normal) {
  const label = date % 2 ? -1 : 1;
  const [x, y] = polar(1.9 * label, date / 1200).map((at) => at + 0.85 * normal());
  return { x, y, label, date };
}

/** A box around the points, with room to add more. */
export function boxAround(points) {
  if (points.length === 0) return [-5, -4, 5, 4];
  const xs = points.map((point) => point.x), ys = points.map((point) => point.y);
  const room = points.length < 10 ? 1.5 : 0.6;
  const low = (values) => Math.min(...values) - room, high = (values) => Math.max(...values) + room;
  return [low(xs), low(ys), high(xs), high(ys)];
}
