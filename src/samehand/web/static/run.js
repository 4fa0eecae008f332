// One run at a time: it locks the inputs, shows progress and errors, and can be cancelled.

import { $, note } from "./dom.js";
import { ask, send } from "./server.js";

const ASK_EVERY_MS = 500;
let current = null;

export const isRunning = () => current !== null;
export const cancel = () => current?.abort();

export function showError(error) {
  Object.assign($("#error"), { textContent: error?.message ?? "", hidden: !error });
  if (error) $("#error").focus();
}

function lock(locked) {
  $("#inputs").disabled = $("#tools").disabled = locked;
  $("form").ariaBusy = locked;
  $("#progress").hidden = !locked;
}

function showProgress({ stage, stages = [], share = 0, task, done, total, waiting }) {
  // Answers can overtake each other, and one piece of work can be several runs.
  if (share < $("progress").value) return;
  $("progress").value = share;
  const step = stages.length ? `Step ${stages.indexOf(stage) + 1} of ${stages.length}: ${stage}` : "Sending the texts";
  const message = waiting ? "Waiting for other work to end" : step;
  if ($("#stage").textContent !== message) $("#stage").textContent = message;
  $("#task").textContent = done < total
    ? `${task[0].toUpperCase()}${task.slice(1)}: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "";
}

async function follow(job, request, signal) {
  const run = crypto.randomUUID();
  // A run is unknown to the server until all its files have arrived, so these may fail.
  const timer = setInterval(() => ask(`api/runs/${run}`, { signal }).then(showProgress, () => {}), ASK_EVERY_MS);
  try {
    return await send(job, { ...request, run }, signal);
  } finally {
    clearInterval(timer);
    if (signal.aborted) ask(`api/runs/${run}`, { method: "DELETE" }).catch(() => {});
  }
}

/** Calls `work(perform)` with the inputs locked. `perform(job, request)` resolves to the server's answer. */
export async function locked(work) {
  if (current) return;
  const { signal } = current = new AbortController();
  const focused = document.activeElement;
  let failure;
  note("");
  showError();
  $("progress").value = 0;
  showProgress({});
  lock(true);
  $("#cancel").focus();
  try {
    await work((job, request) => follow(job, request, signal));
  } catch (error) {
    if (signal.aborted) note("Cancelled. Your texts are still here.");
    else failure = error;
  }
  const focusIsLost = document.activeElement === $("#cancel");
  current = null;
  lock(false);
  if (focusIsLost) focused.focus();
  showError(failure);
}
