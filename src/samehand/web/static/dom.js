// Small helpers for elements and wording. Strings given to `make` always become text, never markup.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** A name that keeps its own direction of writing. */
export const named = (name) => make("bdi", {}, name);
export const smallButton = (label, ariaLabel, onclick) => make("button", { type: "button", className: "small", ariaLabel, onclick }, label);

/** Replaces a list's [label, value] choices, and keeps what was chosen if it is still there. */
export function fill(select, choices) {
  const chosen = select.value;
  select.replaceChildren(...choices.map(([label, value = label]) => new Option(label, value, false, value === chosen)));
}

export const count = (number, thing) => `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
export const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** Tells the user what just happened. */
export function note(message) {
  $("#note").textContent = message;
}
