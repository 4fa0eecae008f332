// The result on show, the request that it belongs to, and what can be had from it.
// The server keeps nothing, so another view or file sends that same request again.

import { fileName, isSameCase } from "./cases.js";
import { $, $$, fill, make } from "./dom.js";
import { scrollToPart, showReport } from "./report.js";
import { locked } from "./run.js";

const STATEMENT = "statement.docx";
const particulars = $$("#statement input");
// A result outlasts edits and failed runs. `shown` is it or another view of it, and `own` the last that is no example.
let first = null;
let shown = null;
let own = null;

// A class file has its results on record.
export const isUnsaved = () => Boolean(first && !first.example && !first.saved && !first.request.class_file);
export const isSavedAndCurrent = () => Boolean(first?.saved && !first.example && $("#stale").hidden);

/** Asks, if the result would be lost. To weigh its own case again, as the `next` result may, loses nothing. */
export const mayReplaceResult = (next) => !isUnsaved() || Boolean(next && isSameCase(first, next))
  || confirm("Your report has not been downloaded, and will be lost. Go on anyway?");

function nameOf(view, ending) {
  const title = first.example ? "example" : view.request.student || $("#statement [name=case]").value.trim() || first.title;
  return fileName(view, ending, title);
}

function offer(link, name, content, type) {
  URL.revokeObjectURL(link.href);
  link.hidden = !content;
  if (content) Object.assign(link, { download: name, href: URL.createObjectURL(new Blob([content], { type })) });
  else link.removeAttribute("href");
}

export function saveAs(name, content, type) {
  const link = make("a");
  offer(link, name, content, type);
  link.click();
}

export function markOutOfDate() {
  if (!shown) return;
  if (shown !== first) showReport(first.answer.report);
  shown = null;
  for (const link of $$("#tools a")) offer(link);
  $("#tools").hidden = true;
  $("#stale").hidden = false;
}

export function clearResult() {
  markOutOfDate();
  first = own = null;
  for (const field of particulars) field.value = "";
  $("#result").hidden = true;
}

const typedParticulars = () => Object.fromEntries(particulars.map(({ name, value }) => [name, value.trim()]));

/** The statement's particulars stay with the case for which they were typed. */
function turnTo(result) {
  if (first) first.particulars = typedParticulars();
  const earlier = [first, own].find((each) => each && each.example === result.example && isSameCase(each, result));
  for (const field of particulars) field.value = earlier?.particulars[field.name] ?? "";
  first = result;
  if (!result.example) own = result;
}

/** `result` is {job, request, answer}, with `example` if its texts are the example's, and `apart` if they are not the boxes'. */
export async function showResult(result) {
  turnTo(result);
  const { texts, roll, evidence } = result.answer;
  if (result.job === "screen") {
    $("#row").value = $("#student").value = "";
    fill($("#row"), [["the flagged rows", ""],
      ...texts.map((text, at) => [`row ${at + 1}: ${text.author}${text.flagged ? " (flagged)" : ""}`, `${at + 1}`])]);
    fill($("#student"), [["the whole class", ""], ...Object.keys(roll.students).map((name) => [`${name} alone`, name])]);
  }
  // The concordance knows only the habits of the usual analysis.
  const habits = result.job === "verify" && !result.request.mask_content ? [...evidence?.for ?? [], ...evidence?.against ?? []] : [];
  fill($("#habit"), habits.map(({ habit }) => [habit]));
  $("#habits").hidden = !habits.length;
  $("#rows").hidden = result.job !== "screen";
  $("#sample").hidden = !result.apart;
  await show(result);
}

async function show(view) {
  const { report, csv, offers = [], ...json } = (shown = view).answer;
  view.made ??= new Date();
  offer($("#download"), nameOf(view, "report.html"), report, "text/html");
  offer($("#table"), nameOf(view, "table.csv"), csv, "text/csv");
  offer($("#json"), nameOf(view, "result.json"), JSON.stringify(json, null, 2), "application/json");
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
  saveAs(nameOf(shown, name), Uint8Array.from(atob(downloads[name]), (byte) => byte.charCodeAt(0)), "application/octet-stream");
  first.saved ||= name === STATEMENT;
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
$("#statement button").onclick = () => download(STATEMENT, typedParticulars());
$("#back").onclick = () => show(first);
$("#print").onclick = () => print();
// A habit's uses, or one student's report, is not the whole result.
$("#download").onclick = () => { first.saved ||= shown.job === first.job && !shown.request.student; };
$("#keep").onclick = () => {
  saveAs(nameOf(first, "report.html"), first.answer.report, "text/html");
  first.saved = true;
};
