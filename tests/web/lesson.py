"""Works the playground as a user would, and reads what it shows."""

import numpy as np

from playground import set_controls

FRAME = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Lesson:
    def __init__(self, page, site, view, preset=None, **controls):
        self.page = page
        page.goto(f"{site}#{view}")
        page.wait_for_selector("#readout *")
        if preset:
            page.select_option("#preset", preset)
        self.set(**controls)

    def set(self, **controls):
        set_controls(self.page, **controls)

    def read(self, expression):
        """A JavaScript expression in `scene`, once the page has drawn itself."""
        return self.page.evaluate(
            f"""async () => {{
              const {{ scene }} = await import("./scene.js");
              await ({FRAME})();
              const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
              return JSON.parse(JSON.stringify({expression}, plain));
            }}"""
        )

    def wait_for_rest(self):
        while not self.read("scene.isFine"):
            pass

    def text(self, selector="#readout"):
        self.page.evaluate(FRAME)
        return self.page.inner_text(selector)

    def rows(self, table):
        return [line.split("\t") for line in self.text(f"#{table} tbody").strip().splitlines()]

    def data(self):
        points = np.array(self.read("scene.points.map((p) => [p.x, p.y, p.label])"))
        return points[:, :2], points[:, 2]

    def pixel(self, x, y):
        """Where that place on the plane is in the window."""
        across, down = self.read(f"scene.plot.toScreen({{ x: {x}, y: {y} }})")
        box = self.page.locator("#plot").bounding_box()
        return box["x"] + across, box["y"] + down

    def click(self, x, y):
        self.page.mouse.click(*self.pixel(x, y))

    def ask(self, x, y):
        """The place that the click reached, and the votes there."""
        self.click(x, y)
        return self.read("[scene.question.x, scene.question.y]"), self.read("scene.ballot")

    def load(self, content):
        """Gives what the page says about that file."""
        content = content if isinstance(content, bytes) else content.encode()
        file = {"name": "points.csv", "mimeType": "text/csv", "buffer": content}
        self.page.evaluate("document.getElementById('notice').textContent = ''")
        self.page.set_input_files("#file", file)
        self.page.wait_for_selector("#notice:not(:empty)")
        return self.text("#notice")
