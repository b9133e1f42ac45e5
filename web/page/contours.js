// Traces where a grid of values crosses a level, by marching squares.

/** Calls `segment(x0, y0, x1, y1)`, in units of the grid's nodes, for each piece of the contour. */
export function trace({ values, columns, rows }, level, segment) {
  const ends = [];
  const cross = (a, b, x, y, dx, dy) => {
    if (a > 0 !== b > 0) ends.push(x + (dx * a) / (a - b), y + (dy * a) / (a - b));
  };
  for (let y = 0; y + 1 < rows; ++y) {
    for (let x = 0; x + 1 < columns; ++x) {
      const at = y * columns + x;
      const a = values[at] - level, b = values[at + 1] - level;
      const c = values[at + columns] - level, d = values[at + columns + 1] - level;
      if (a > 0 === b > 0 && a > 0 === c > 0 && a > 0 === d > 0) continue;
      ends.length = 0;
      cross(a, b, x, y, 1, 0);
      cross(a, c, x, y, 0, 1);
      cross(c, d, x, y + 1, 1, 0);
      cross(b, d, x + 1, y, 0, 1);
      for (let end = 0; end < ends.length; end += 4) segment(...ends.slice(end, end + 4));
    }
  }
}
