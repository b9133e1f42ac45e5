// Starts the page, and keeps its tabs, tools and words in step with the scene.
import * as core from "./core.js";
import { readPoints } from "./csv.js";
import { byId, choice, element, mark } from "./dom.js";
import { edit } from "./editor.js";
import { scene } from "./scene.js";
import { compare } from "./views/compare.js";
import { kernels } from "./views/kernels.js";
import { lift } from "./views/lift.js";
import { perceptron } from "./views/perceptron.js";
import { stream } from "./views/stream.js";
import { Refusal, language, say, setLanguage } from "./words.js";

const VIEWS = { perceptron, compare, kernels, lift, stream };

const nameOfView = () =>
  Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "perceptron";

/** Gives what there is to say about the last file, in the language of the moment. */
let notice = () => "";

function showTools() {
  const tools = ["ask", "positive", "negative", ...(scene.set ? ["erase"] : [])];
  if (!tools.includes(scene.tool)) scene.tool = "ask";
  const show = (tool) => {
    const side = ["negative", "positive"].indexOf(tool);
    return side < 0 ? say(tool) : [mark(side), scene.set?.classes?.[side] ?? say(tool)];
  };
  byId("tools").replaceChildren(choice("tool", scene, tools, scene.redraw, show));

  byId("data").hidden = !scene.set;
  const option = (value) => element("option", { value }, say(`preset_${value}`));
  const prompt = element("option", { value: "", hidden: true }, say("examples"));
  byId("preset").replaceChildren(prompt, ...Object.keys(scene.set?.presets ?? {}).map(option));
  byId("preset").value = scene.set?.preset ?? "";
  byId("notice").textContent = notice();
}

function showWords() {
  const current = nameOfView();
  document.documentElement.lang = language;
  document.title = `margent · ${say("title")}`;
  for (const [key, property] of [["text", "textContent"], ["label", "ariaLabel"]]) {
    const nodes = document.querySelectorAll(`[data-${key}]`);
    for (const node of nodes) node[property] = say(node.dataset[key]);
  }
  const tab = (name) => {
    const ariaCurrent = name === current ? "page" : null;
    return element("a", { href: `#${name}`, ariaCurrent }, say(`tab_${name}`));
  };
  const hadFocus = byId("tabs").contains(document.activeElement);
  byId("tabs").replaceChildren(...Object.keys(VIEWS).map(tab));
  if (hadFocus) document.querySelector("[aria-current]").focus();
  byId("lesson").textContent = say(`lesson_${current}`);
  scene.stop();
  byId("controls").replaceChildren(...VIEWS[current].controls(scene));
  showTools();
  scene.redraw();
}

function openView() {
  notice = () => "";
  scene.open(VIEWS[nameOfView()]);
  showWords();
}

async function openFile(file) {
  const view = scene.view;
  if (!file || !view.columns) return;
  try {
    const { points, axes, classes, skipped, rescaled } = await readPoints(file, view.columns);
    if (view !== scene.view) return;
    scene.open(view, { points, classes, preset: "" });
    const read = () => say("csv_read", points.length, axes.join(", "), classes[1], classes[0]);
    notice = () =>
      [read(), skipped && say("csv_skipped", skipped), rescaled && say("csv_rescaled")]
        .filter(Boolean)
        .join(" ");
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof DOMException)) throw error;
    notice = () => `${file.name}: ${error.text?.() ?? say("csv_unreadable")}`;
  }
  showTools();
}

function listen() {
  addEventListener("hashchange", openView);
  byId("language").onclick = () => {
    setLanguage(language === "en" ? "zh" : "en");
    showWords();
  };
  byId("preset").onchange = ({ target: { value: preset } }) => {
    notice = () => "";
    if (preset === "empty") scene.tool = "positive";
    scene.open(scene.view, { points: scene.set.presets[preset](), classes: null, preset });
    showTools();
  };
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    openFile(target.files[0]);
    target.value = ""; // So that the same file can be chosen again.
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  });
  new ResizeObserver(() => {
    scene.plot.frame();
    scene.render();
  }).observe(scene.plot.canvas);
  edit(scene.plot, scene);
}

if (await core.load().then(() => true, () => false)) {
  openView();
  listen();
} else {
  byId("lesson").textContent = say("no_wasm");
}
