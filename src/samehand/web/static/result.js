// The result on show, the request that it belongs to, and what can be had from it.
// The server keeps nothing, so another view or file sends that same request again.

import { $, $$, fill, make } from "./dom.js";
import { scrollToPart, showReport } from "./report.js";
import { locked } from "./run.js";

const STATEMENT = "statement.docx";
let first = null;
let shown = null;
let saved = false;

export const isSaved = () => saved;

function offer(link, name, content, type) {
  URL.revokeObjectURL(link.href);
  link.hidden = !content;
  if (content) Object.assign(link, { download: name, href: URL.createObjectURL(new Blob([content], { type })) });
  else link.removeAttribute("href");
}

export function markOutOfDate() {
  saved = false;
  if (!shown) return;
  first = shown = null;
  for (const link of $$("#tools a")) offer(link);
  $("#tools").hidden = true;
  $("#stale").hidden = false;
}

export function clearResult() {
  markOutOfDate();
  $("#result").hidden = true;
}

/** `result` is {job, request, answer}, and `apart` if its texts are the example's and not the boxes'. */
export async function showResult(result) {
  const { texts, roll, evidence } = (first = result).answer;
  if (result.job === "screen") {
    $("#row").value = $("#student").value = "";
    fill($("#row"), [["the flagged rows", ""],
      ...texts.map((text, at) => [`row ${at + 1}: ${text.author}${text.flagged ? " (flagged)" : ""}`, `${at + 1}`])]);
    fill($("#student"), [["the whole class", ""], ...Object.keys(roll.students).map((name) => [`${name} alone`, name])]);
  }
  const habits = result.job === "verify" ? [...evidence?.for ?? [], ...evidence?.against ?? []] : [];
  fill($("#habit"), habits.map(({ habit }) => [habit]));
  $("#habits").hidden = !habits.length;
  $("#rows").hidden = result.job !== "screen";
  $("#sample").hidden = !result.apart;
  await show(result);
}

async function show(view) {
  const { report, csv, offers = [], ...json } = (shown = view).answer;
  offer($("#download"), "samehand-report.html", report, "text/html");
  offer($("#table"), "samehand-table.csv", csv, "text/csv");
  offer($("#json"), "samehand-result.json", JSON.stringify(json, null, 2), "application/json");
  $("#offers").replaceChildren(...offers.filter((name) => name !== STATEMENT)
    .map((name) => make("button", { type: "button", onclick: () => download(name) }, `Download ${name}`)));
  $("#statement").hidden = !offers.includes(STATEMENT);
  $("#back").hidden = view === first;
  $("#stale").hidden = true;
  $("#tools").hidden = $("#result").hidden = false;
  await showReport(report);
  $("#result").focus({ preventScroll: true });
  $("#result").scrollIntoView();
}

const showView = (job, request) => locked(async (perform) => show({ job, request, answer: await perform(job, request) }));

const download = (name, more) => locked(async (perform) => {
  const { downloads } = await perform(shown.job, { ...shown.request, ...more, report: false, downloads: [name] });
  const link = make("a");
  offer(link, name, Uint8Array.from(atob(downloads[name]), (byte) => byte.charCodeAt(0)), "application/octet-stream");
  link.click();
  saved ||= name === STATEMENT && !first.apart;
});

// A student's report has no rows of the class to open.
$("#row").onchange = () => { $("#student").value = ""; };
$("#student").onchange = () => { $("#row").value = ""; };
$("#show").onclick = async () => {
  const open = [$("#row").value].filter(Boolean);
  await showView("screen", { ...first.request, open, student: $("#student").value || null });
  if (open.length && $("#error").hidden) scrollToPart("tr:has(+ tr details[open])");
};
$("#uses").onclick = () => {
  const { prior, method, mask_content, ...request } = first.request;
  showView("concordance", { ...request, pattern: $("#habit").value, read_as: "habit" });
};
$("#statement button").onclick = () => download(STATEMENT,
  Object.fromEntries($$("#statement input").map(({ name, value }) => [name, value.trim()])));
$("#back").onclick = () => show(first);
$("#print").onclick = () => print();
$("#download").onclick = () => { saved ||= !first.apart; };
