// The option fields, and their values as a request gives them.

import { $, $$, fill } from "./dom.js";
import { check, valueOf, watch } from "./fields.js";
import { choicesKnown } from "./server.js";

const fields = $("form").elements;
const THOSE_THAT_CHANGE_READING = ["keep_all", "encoding", "since", "until", "language"];
const DETECTED = ["detected", ""];

choicesKnown.then(({ languages, kinds, encodings, measures }) => {
  fill(fields.language, [DETECTED, ...Object.entries(languages).map(([code, name]) => [name, code])]);
  fill(fields.kind, [DETECTED, ...kinds.map((kind) => [kind])]);
  fill(fields.encoding, [DETECTED, ...encodings.map((encoding) => [encoding])]);
  fill(fields.measure, measures.map((measure) => [measure]));
});

export const optionFields = $$(".fields [name], #options [name]", $("form"));
optionFields.forEach(watch);
const shownFields = () => optionFields.filter((field) => !field.closest("[hidden]"));

export function showOptionsFor(job) {
  for (const part of $$("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(job);
}

/** An empty field is left out, so that the result never records a choice that nobody made. */
const valuesOf = (some) => Object.fromEntries(some.filter((field) => field.value.trim()).map((field) => [field.name, valueOf(field)]));

export const readingOptions = () => valuesOf(THOSE_THAT_CHANGE_READING.map((name) => fields[name]));

/** Null if a field cannot be used, and the first such has the focus. Call it before the form is locked. */
export function checkedOptions() {
  const [bad] = shownFields().filter((field) => !check(field));
  if (!bad) return valuesOf(shownFields());
  bad.closest("details")?.setAttribute("open", "");
  bad.focus();
  return null;
}
