// Builds the page's elements. Strings become text nodes, so nothing from a file is ever markup.
import { say } from "./words.js";

/** `tag` may carry classes, as in "p.note". Properties are set as on the element itself. */
export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = Object.assign(document.createElement(name), properties);
  if (classes.length) node.className = classes.join(" ");
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const byId = (id) => document.getElementById(id);

/** To this many significant digits, with a true minus sign. */
export function number(value, digits = 3) {
  if (value === Infinity) return "∞";
  const size = Math.abs(value);
  if (size < 1e-9) return "0";
  const text =
    size < 1e-3 || size >= 1e6
      ? value.toExponential(1)
      : String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
  return text.replaceAll("-", "−");
}

export const vector = (values) => `(${Array.from(values, (value) => number(value)).join(", ")})`;

export const mark = (label) => element(label > 0 ? "i.mark.positive" : "i.mark.negative");

export const note = (text) => element("p.note", {}, text);

export const button = (id, text, onclick) =>
  element("button", { id, type: "button", onclick }, text);

/** Large figures side by side, from [name, value] pairs. */
export function figures(...pairs) {
  const figure = ([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl.figures", {}, pairs.map(figure));
}

export function table(id, header, rows) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const head = element("thead", {}, row("th", header));
  const body = element("tbody", {}, rows.map((cells) => row("td", cells)));
  return element("div.scroll", {}, element("table", { id }, head, body));
}

/** Sets `settings[id]` to one of `stops`, and then calls `changed`. */
export function slider(id, settings, stops, changed, show = number) {
  const output = element("output");
  const value = stops.indexOf(settings[id]);
  const input = element("input", { id, type: "range", min: 0, max: stops.length - 1, value });
  const describe = () => (input.ariaValueText = output.textContent = show(settings[id]));
  input.oninput = () => {
    settings[id] = stops[input.value];
    describe();
    changed();
  };
  describe();
  return element("div.slider", {}, element("label", { htmlFor: id }, say(id)), input, output);
}

/** Radio buttons that set `settings[name]` to one of `options`, and then call `changed`. */
export function choice(name, settings, options, changed, show = say) {
  const radio = (value) => {
    const onchange = () => {
      settings[name] = value;
      changed();
    };
    const checked = settings[name] === value;
    const input = element("input", { type: "radio", name, value, checked, onchange });
    return element("label", {}, input, element("span", {}, show(value)));
  };
  return element("div.choice", { role: "radiogroup", ariaLabel: say(name) }, options.map(radio));
}

/** Round numbers that rise evenly in logarithm, from 10^first to 10^last. */
export function decades(first, last) {
  const stops = [];
  for (let power = first; power < last; ++power) {
    stops.push(...[1, 1.5, 2, 3, 5, 7].map((digit) => Number(`${digit}e${power}`)));
  }
  return [...stops, 10 ** last];
}
