// Joins the form, the runs and the result.

import { classOnRecord, classToSend, hasUnsavedClass, keepClassOf } from "./classfile.js";
import { $, $$, make, note } from "./dom.js";
import { exampleTexts, hasOwnTexts, holdsExample, placeExample, removeExample } from "./example.js";
import { addTerm, clearForm, filesAdded, offerPairs, previewBoxes, question, showQuestion, textsToSend } from "./form.js";
import { checkedOptions, optionFields } from "./options.js";
import { clearResult, isSavedAndCurrent, isUnsaved, markOutOfDate, mayReplaceResult, showResult } from "./result.js";
import { cancel, isRunning, locked, showError } from "./run.js";
import { ask } from "./server.js";

const hasUnsavedWork = () => hasUnsavedClass() || isUnsaved() || (hasOwnTexts() && (isRunning() || !isSavedAndCurrent()));

function edited() {
  markOutOfDate();
  showError();
  previewBoxes();
}

/** `prepare` resolves to {job, request}, or to nothing if the user thinks better of it. The inputs are already locked. */
const answer = (prepare) => locked(async (perform) => {
  const asked = await prepare();
  if (!asked) return;
  asked.request.report = true;
  await showResult(keepClassOf({ ...asked, answer: await perform(asked.job, asked.request) }));
});

function weigh() {
  const options = checkedOptions();
  if (options) answer(async () => {
    const request = { ...options, ...await textsToSend(), ...question() === "screen" && classToSend() };
    const asked = { job: question(), request, example: holdsExample() };
    return mayReplaceResult(asked) && asked;
  });
}

function review() {
  const options = checkedOptions();
  if (options && mayReplaceResult()) answer(() => ({ job: "screen", request: { ...options, ...classOnRecord() } }));
}

function tryExample() {
  if (mayReplaceResult()) answer(async () => {
    await filesAdded();
    if (hasOwnTexts()) return { job: "verify", request: await exampleTexts(), example: true, apart: true };
    $("form").reset();
    await placeExample();
    return { job: "verify", request: await textsToSend(), example: true };
  });
}

function clear() {
  clearForm();
  clearResult();
  showError();
  note("Cleared.");
}

async function quit() {
  if (hasUnsavedWork() && !confirm("Quit samehand? Your texts, and any report or class that you have not saved, will be gone.")) return;
  cancel();
  try {
    await ask("api/quit", { method: "POST" });
  } catch (error) {
    return showError(error);
  }
  onbeforeunload = null;
  clear();
  const farewell = make("p", { role: "status", tabIndex: -1 }, "samehand has stopped. You can close this page.");
  for (const part of $$("main > *, #quit")) part.hidden = true;
  $("main").append(farewell);
  farewell.focus();
}

document.addEventListener("edit", edited);
document.addEventListener("own", removeExample);
document.addEventListener("read", offerPairs);
for (const field of optionFields) field.oninput = edited;
$("#jobs").onchange = () => { showQuestion(); edited(); };
$("form").onsubmit = (event) => { event.preventDefault(); weigh(); };
$("#term").onclick = addTerm;
$("#review").onclick = review;
$("#example").onclick = tryExample;
$("#clear").onclick = () => { if (mayReplaceResult()) clear(); };
$("#cancel").onclick = cancel;
$("#quit").onclick = quit;
onbeforeunload = (event) => { if (hasUnsavedWork()) event.preventDefault(); };
// Whatever a browser restores after Back, the boxes follow the question that is ticked.
onpageshow = () => showQuestion();
// A file dropped beside a box would otherwise replace the page.
ondragover = ondrop = (event) => { if (event.dataTransfer.types.includes("Files")) event.preventDefault(); };

showQuestion();
$("#quit").hidden = (await ask("api/about")).can_quit === false;
