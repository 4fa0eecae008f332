// Joins the form, the runs and the result.

import { $, $$, make, note } from "./dom.js";
import { exampleTexts, hasOwnTexts, placeExample, removeExample } from "./example.js";
import { addTerm, clearForm, filesAdded, offerPairs, previewBoxes, question, showQuestion, textsToSend } from "./form.js";
import { checkedOptions, optionFields } from "./options.js";
import { clearResult, isSaved, markOutOfDate, showResult } from "./result.js";
import { cancel, isRunning, locked, showError } from "./run.js";
import { ask } from "./server.js";

const hasUnsavedWork = () => hasOwnTexts() && (isRunning() || !isSaved());

function edited() {
  markOutOfDate();
  showError();
  previewBoxes();
}

/** `prepare` resolves to {job, request}, with the inputs already locked. */
const answer = (prepare) => locked(async (perform) => {
  const asked = await prepare();
  asked.request.report = true;
  clearResult();
  await showResult({ ...asked, answer: await perform(asked.job, asked.request) });
});

function weigh() {
  try {
    const options = checkedOptions();
    answer(async () => ({ job: question(), request: { ...options, ...await textsToSend() } }));
  } catch (error) {
    showError(error);
  }
}

function tryExample() {
  answer(async () => {
    await filesAdded();
    if (hasOwnTexts()) return { job: "verify", request: await exampleTexts(), apart: true };
    $("form").reset();
    await placeExample();
    return { job: "verify", request: await textsToSend() };
  });
}

function clear() {
  clearForm();
  clearResult();
  for (const particular of $$("#statement input")) particular.value = "";
  showError();
  note("Cleared.");
}

async function quit() {
  if (hasUnsavedWork() && !confirm("Quit samehand? Your texts and any report that you have not downloaded will be gone.")) return;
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
$("#example").onclick = tryExample;
$("#clear").onclick = clear;
$("#cancel").onclick = cancel;
$("#quit").onclick = quit;
onbeforeunload = (event) => { if (hasUnsavedWork()) event.preventDefault(); };
// Whatever a browser restores after Back, the boxes follow the question that is ticked.
onpageshow = () => showQuestion();
// A file dropped beside a box would otherwise replace the page.
ondragover = ondrop = (event) => { if (event.dataTransfer.types.includes("Files")) event.preventDefault(); };

showQuestion();
$("#quit").hidden = (await ask("api/about")).can_quit === false;
