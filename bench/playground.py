"""Times the playground's frames: a point moves, and the page refits, draws and lays itself out."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from browser import SITE, chromium, serving
from tables import table

if TYPE_CHECKING:
    from playwright.sync_api import Page

FRAMES = 100
#: A name, the view, and the settings of its controls.
CASES: list[tuple[str, str, dict[str, str]]] = [
    ("Perceptron", "perceptron", {}),
    ("Three linear models, C = 10", "compare", {}),
    ("Three linear models, C = 1000", "compare", {"c": "1000"}),
    *(
        (f"Gaussian, C = {c}, γ = {gamma}", "kernels", {"c": c, "gamma": gamma})
        for c, gamma in [
            ("0.01", "0.3"),
            ("10", "0.3"),
            ("1000", "0.3"),
            ("10", "10"),
            ("1000", "10"),
        ]
    ),
    ("Cubic, C = 10, γ = 0.3", "kernels", {"kernel": "poly"}),
    ("Lift", "lift", {}),
    ("Stream, budget 16", "stream", {"half_life": "100"}),
    ("Stream, no budget", "stream", {"half_life": "100", "budget": "∞"}),
]

#: Reading a pixel makes the browser finish the drawing, and reading a height the layout.
TIME_FRAMES = """async (frames) => {
  const { scene } = await import("./scene.js");
  const { PLANE_PRESETS } = await import("./presets.js");
  const step = () => document.getElementById("step").click();
  if (scene.set) scene.open(scene.view, { points: PLANE_PRESETS.crowd() });
  else for (let i = 0; i < 300; ++i) step();
  scene.render();
  document.getElementById("finish")?.click();
  const times = [];
  for (let i = 0; i < frames; ++i) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    if (scene.set) scene.move(0, { x: 3 * Math.cos(i / 16), y: 2 * Math.sin(i / 16) });
    else step();
    scene.render();
    scene.plot.canvas.getContext("2d").getImageData(0, 0, 1, 1);
    document.body.offsetHeight;
    times.push(performance.now() - start);
    if (!scene.result) throw new Error(document.getElementById("readout").textContent);
  }
  return times;
}"""

SLIDE = """(input, text) => {
  for (let stop = 0; stop <= input.max; ++stop) {
    input.value = stop;
    input.dispatchEvent(new Event("input"));
    if (input.ariaValueText === text) return;
  }
  throw new Error(`the slider has no stop at ${text}`);
}"""


def set_controls(page: "Page", **settings: str) -> None:
    """Each by the text that a slider shows, or by the value of a radio button."""
    for name, value in settings.items():
        if name in ("kernel", "voter", "tool"):
            page.check(f"[name={name}][value={value}]")
        else:
            page.locator(f"#{name}").evaluate(SLIDE, value)


def report(match: str) -> Iterator[str]:
    cases = [case for case in CASES if match in case[0]]
    if not cases:
        return
    rows = []
    with serving(SITE) as address, chromium() as browser:
        for name, view, settings in cases:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(f"{address}#{view}")
            page.wait_for_selector("#readout *")
            set_controls(page, **settings)
            times = page.evaluate(TIME_FRAMES, FRAMES)
            rows.append([name, *(f"{time:.1f}" for time in np.percentile(times, [50, 95]))])
            page.close()
        yield f"Chromium {browser.version}, 500 points, {FRAMES} frames"
    yield table(["View", "Median ms", "95th percentile ms"], rows)
