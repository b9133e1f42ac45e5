// Turns the mouse, fingers and keys on the plot into changes to the points.

/** How near a press must be to a point, in pixels. */
const REACH = { touch: 22, other: 12 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * `scene` has `tool`, `places()` for the points that can be moved, and the actions `add(place)`,
 * `move(index, place)`, `remove(index)`, `ask(place)` and `point(place)`, which shows the cursor.
 */
export function edit(plot, scene) {
  const canvas = plot.canvas;
  let held = -1; // The point that follows the pointer or the arrow keys.
  let pointer = null;
  let cursor = null;

  function placeAt(across, down) {
    const within = (value, size) => Math.min(Math.max(value, 4), size - 4);
    const { x, y } = plot.toPlane(within(across, plot.width), within(down, plot.height));
    return { x: Math.round(x * 100) / 100, y: Math.round(y * 100) / 100 };
  }

  function nearest(place, reach) {
    const away = scene.places().map(({ x, y }) => Math.hypot(x - place.x, y - place.y));
    const least = Math.min(...away);
    return least * plot.scale <= reach ? away.indexOf(least) : -1;
  }

  function press(place, reach) {
    held = nearest(place, reach);
    if (scene.tool === "erase") {
      if (held >= 0) scene.remove(held);
      held = -1;
    } else if (held < 0) {
      scene[scene.tool === "ask" ? "ask" : "add"](place);
    }
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || pointer) return;
    canvas.setPointerCapture(event.pointerId);
    pointer = { id: event.pointerId, x: event.offsetX, y: event.offsetY, hasMoved: false };
    scene.point((cursor = null));
    press(placeAt(event.offsetX, event.offsetY), REACH[event.pointerType] ?? REACH.other);
  };

  canvas.onpointermove = (event) => {
    const place = placeAt(event.offsetX, event.offsetY);
    if (pointer?.id !== event.pointerId) {
      canvas.classList.toggle("over-point", nearest(place, REACH.other) >= 0);
      return;
    }
    pointer.hasMoved ||= Math.hypot(event.offsetX - pointer.x, event.offsetY - pointer.y) > 3;
    if (!pointer.hasMoved) return;
    if (held >= 0) scene.move(held, place);
    else if (scene.tool === "ask") scene.ask(place);
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (pointer?.id !== event.pointerId) return;
    if (held >= 0 && !pointer.hasMoved && scene.tool === "ask") scene.ask(scene.places()[held]);
    [pointer, held] = [null, -1];
  };

  function takeNext(direction) {
    const places = scene.places(), count = places.length;
    if (count === 0) return;
    held = (Math.max(held, direction > 0 ? -1 : 0) + direction + count) % count;
    cursor = places[held];
  }

  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, shiftKey } = event;
    if (held >= scene.places().length) held = -1; // A dropped file may have replaced the points.
    cursor ??= placeAt(plot.width / 2, plot.height / 2);
    if (key in ARROWS) {
      const [across, down] = plot.toScreen(cursor), stride = shiftKey ? 40 : 8;
      cursor = placeAt(across + stride * ARROWS[key][0], down + stride * ARROWS[key][1]);
      if (held >= 0) scene.move(held, cursor);
    } else if (key === "Enter" || key === " ") {
      if (scene.tool === "ask") scene.ask(cursor);
      else if (held < 0) press(cursor, REACH.other);
      held = -1;
    } else if (key.toLowerCase() === "n") {
      takeNext(shiftKey ? -1 : 1);
    } else if (key === "Delete" || key === "Backspace") {
      const index = held >= 0 ? held : nearest(cursor, REACH.other);
      if (index >= 0) scene.remove(index);
      held = -1;
    } else if (key === "Escape") {
      held = -1;
      scene.ask(null);
    } else {
      return;
    }
    event.preventDefault();
    scene.point(cursor);
  };

  canvas.onblur = () => {
    if (!pointer) held = -1;
    scene.point((cursor = null));
  };
}
