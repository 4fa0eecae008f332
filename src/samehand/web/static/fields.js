// Reads what was typed into a field, and says beside it what is wrong.

import { $, make } from "./dom.js";

const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)\s*%?$/;
// 2000, or with its thousands set apart in any country's manner.
const WHOLE = /^(\d+|\d{1,3}([ ,.']\d{3})+)$/;
const percent = (typed) => DECIMAL.test(typed) ? parseFloat(typed.replace(",", ".")) : NaN;
const whole = (typed) => WHOLE.test(typed) ? Number(typed.replace(/\D/g, "")) : NaN;

// The server has the same limits. It takes a `share` from 0 to 1.
const NUMBERS = {
  prior: { read: percent, share: true, fits: (n) => n > 0 && n < 100, wanted: "a number above 0 and below 100" },
  prior_none: { read: percent, share: true, fits: (n) => n < 100, wanted: "a number from 0 to below 100" },
  flag_rate: { read: percent, share: true, fits: (n) => n > 0 && n <= 50, wanted: "a number above 0 and at most 50" },
  culling: { read: percent, fits: (n) => n === 0 || (n >= 1 && n <= 100), wanted: "0, or a number from 1 to 100" },
  words: { read: whole, fits: (n) => n >= 2 && n <= 5000, wanted: "a whole number from 2 to 5,000" },
  sample: { read: whole, fits: (n) => n >= 50, wanted: "a whole number, 50 or more" },
};
const numberIn = (field) => NUMBERS[field.name].read(field.value.normalize("NFKC").trim());

export function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.name in NUMBERS) return numberIn(field) / (NUMBERS[field.name].share ? 100 : 1);
  if (field.type === "textarea") return field.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return field.value;
}

function wantedOf(field) {
  const number = NUMBERS[field.name];
  if (!field.value.trim() && field.required) return "filled in";
  if (number && field.value.trim() && !number.fits(numberIn(field))) return number.wanted;
  if (field.type === "date" && (field.validity.badInput || field.validity.rangeOverflow || field.validity.rangeUnderflow)) {
    return "a whole date that exists, with a year of four digits, or else empty";
  }
  if (field.name === "until" && field.value && field.value < field.form.elements.since.value) return "no earlier than “Messages since”";
}

function say(field, wanted) {
  const name = field.labels[0].textContent.trim().replace(/, in (%|words)$/, "");
  const message = wanted ? `“${name}” must be ${wanted}.` : "";
  const problem = $(`#${field.name}-problem`);
  if (problem.textContent !== message) Object.assign(problem, { textContent: message, hidden: !wanted });
  field.setAttribute("aria-invalid", Boolean(wanted));
}

/** Whether the field can be used. If not, it says why. */
export function check(field) {
  const wanted = wantedOf(field);
  say(field, wanted);
  return !wanted;
}

/** Ties the field to the hint that follows its label, and gives it a place for a message. */
export function watch(field) {
  const label = field.closest("label");
  const hint = $(".hint", label.parentElement);
  const problem = make("p", { id: `${field.name}-problem`, className: "wrong", role: "alert", hidden: true });
  hint.id = `${field.name}-hint`;
  label.after(problem);
  field.setAttribute("aria-describedby", `${problem.id} ${hint.id}`);
  // Half a number is not yet a mistake, so a message comes on leaving the field, and goes as soon as it is put right.
  field.addEventListener("blur", () => field.required || check(field));
  field.form.addEventListener("input", () => problem.hidden || check(field));
  field.form.addEventListener("reset", () => say(field));
}
