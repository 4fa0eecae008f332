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

function showProgress({ task, done, total, waiting }) {
  // A full bar would claim the end, while the next step has only not reported yet.
  const between = total && done >= total;
  const counted = total && !between && !waiting;
  if (counted) Object.assign($("progress"), { max: total, value: done });
  else $("progress").removeAttribute("value");
  const doing = waiting ? "Waiting for other work to end" : (!between && task) || "Working";
  const message = doing[0].toUpperCase() + doing.slice(1)
    + (counted ? `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "…");
  if ($("#progress span").textContent !== message) $("#progress span").textContent = message;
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
  showProgress({ task: "Reading the texts" });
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
