// The chosen question and its boxes, and the request that they make.

import { Box } from "./box.js";
import { $, make } from "./dom.js";
import { requireRoom } from "./files.js";
import { authorsOf } from "./listing.js";
import { readingOptions, showOptionsFor } from "./options.js";
import { QUESTIONS, termBox } from "./questions.js";

const form = $("form");
export const boxes = {};
let shown = [];
let terms = 0;

$("#jobs").append(...Object.entries(QUESTIONS).map(([value, { asks }]) => make("label", { className: "tick" },
  make("input", { type: "radio", name: "job", value, defaultChecked: value === "verify" }), asks)));

export const question = () => form.elements.job.value;
export const hasTexts = () => Object.values(boxes).some((box) => !box.isEmpty);
export const filesAdded = () => Promise.all(Object.values(boxes).map((box) => box.adding));

export function showQuestion(job = question()) {
  form.elements.job.value = job;
  const described = Object.entries(QUESTIONS[job].boxes);
  if (job === "screen") {
    described.splice(-1, 0, ...Array.from({ length: terms }, (_, at) => [`term ${at + 1}`, termBox(at + 1)]));
  }
  shown = described.map(([role, description]) => {
    (boxes[role] ??= new Box(role, description)).describe(description);
    return boxes[role];
  });
  $("#boxes").replaceChildren(...shown.map((box) => box.element));
  showOptionsFor(job);
  previewBoxes();
}

export function addTerm() {
  terms++;
  showQuestion();
  $("input", boxes[`term ${terms}`].element).focus();
}

export function clearForm() {
  const job = question();
  form.reset();
  terms = 0;
  for (const box of Object.values(boxes)) box.clear();
  showQuestion(job);
}

const speakers = () => Object.fromEntries(shown.filter((box) => box.speaker.value)
  .map((box) => [box.description.speaker, box.speaker.value]));

export function previewBoxes() {
  const chosen = speakers();
  for (const box of shown) {
    const { speaker } = box.description;
    box.preview({ ...readingOptions(), job: question(), author: speaker && (chosen[speaker] ?? chosen.author) });
  }
  offerPairs();
}

export function offerPairs() {
  const everyone = authorsOf(shown.filter((box) => box.description.as === "corpus").flatMap((box) => box.read.texts));
  for (const box of shown) box.corrections.show(everyone);
}

export async function textsToSend() {
  for (const box of shown) await box.check();
  requireRoom(shown.flatMap((box) => box.files.entries));
  const request = { ...speakers(), authors: {} };
  for (const box of shown) {
    const field = box.description.term ? "terms" : box.role;
    request[field] = box.description.term ? [...request.terms ?? [], box.uploads] : box.uploads;
    const { authors } = box.corrections;
    if (Object.keys(authors).length) request.authors[box.role] = authors;
  }
  return request;
}
