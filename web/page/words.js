// Gives the page's sentences in the chosen language.
import en from "./words/en.js";
import zh from "./words/zh.js";

const asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;

export let language = asked.startsWith("zh") ? "zh" : "en";

/** The address keeps the choice, so a link can be handed to a class. */
export function setLanguage(chosen) {
  language = chosen;
  history.replaceState(null, "", `?lang=${chosen}${location.hash}`);
}

/** With `values` in place of {0}, {1} and so on. */
export function say(key, ...values) {
  return { en, zh }[language][key].replace(/\{(\d)\}/g, (_, place) => values[place]);
}

/** Something that the user can put right. It takes the arguments of `say`. */
export class Refusal extends Error {
  constructor(key, ...values) {
    super(key);
    this.text = () => say(key, ...values);
  }
}
