// The class file. The page holds it and sends it with each request, since the server keeps nothing.

import { $, $$, count, make, note } from "./dom.js";
import { boxes } from "./form.js";
import { checkedOptions } from "./options.js";
import { markOutOfDate, saveAs } from "./result.js";
import { corrections, offers, students } from "./roll.js";
import { locked } from "./run.js";
import { choices } from "./server.js";

const SUFFIX = ".samehand-class";
const panel = $("#class");
/** Each state of the open class, newest last: {class_file, class}. */
let states = [];
let saved = null;

const now = () => states.at(-1);
export const hasUnsavedClass = () => Boolean(now()?.class.students.length) && now().class_file !== saved;
const mayClose = () => !hasUnsavedClass() || confirm(`Close ${now().class.name}? Its changes are not saved, and will be lost.`);

/** What a screening's request needs besides the texts. */
export const classToSend = () => now() ? { class_file: now().class_file, assignment: $("#assignment").value } : {};
export const classOnRecord = () => ({ class_file: now().class_file, assignment: $("#kept").value, texts: [] });

/** Takes the class out of a screening's result. From now on, other views of that result come from the class alone. */
export function keepClassOf(result) {
  const { class_file, class: overview, ...answer } = result.answer;
  if (!class_file) return result;
  const { texts, earlier, terms, authors, ...request } = result.request;
  if (class_file !== now().class_file) states.push({ class_file, class: overview });
  if (texts.length) {
    for (const [role, box] of Object.entries(boxes)) if (/^(texts|earlier|term)/.test(role)) box.clear();
    $("#assignment").value = "";
  }
  draw();
  return { ...result, answer, title: `${overview.name} ${answer.options.assignment ?? ""}`, request: { ...request, class_file, texts: [], assignment: answer.options.assignment } };
}

function draw(said = "") {
  const kept = now()?.class;
  $(".closed", panel).hidden = Boolean(kept);
  $(".opened", panel).hidden = !kept;
  $("#unsaved").hidden = !hasUnsavedClass();
  $("#done").textContent = said;
  if (!kept) return;
  $("#class-title").textContent = `${kept.name}: ${count(kept.students.length, "student")}, ${count(kept.assignments.length, "assignment")}`;
  $("#undo").hidden = states.length < 2;
  $("#save").disabled = $("#recorded").hidden = !kept.students.length;
  $("#assignments").replaceChildren(...kept.assignments.map((name) => new Option(name)));
  $("#kept").replaceChildren(new Option("the whole class", ""), ...kept.assignments.map((name) => new Option(name, name)));
  const opened = new Set($$("#roll details[open]").map((details) => details.dataset.key));
  $("#roll").replaceChildren(...[offers, students, corrections].flatMap((part) => part(kept, change)));
  for (const details of $$("#roll details")) details.open ||= opened.has(details.dataset.key);
}

async function send(request, then) {
  let answer;
  await locked(async (perform) => { answer = await perform("class", request()); });
  if (!answer) return;
  draw(then(answer) ?? answer.done.join(" "));
  $("#done").focus();
}

function change(...changes) {
  const options = checkedOptions();
  if (options) send(() => ({ class_file: now().class_file, changes, flag_rate: options.flag_rate }), (answer) => {
    states.push(answer);
    markOutOfDate();
  });
}

function begin(request, said) {
  send(request, (answer) => {
    states = [answer];
    saved = answer.class_file;
    markOutOfDate();
    return said;
  });
}

async function open({ target }) {
  const [file] = target.files;
  if (!file) return;
  const class_file = file.size > choices.most_bytes ? null : await file.text();
  target.value = "";
  begin(() => {
    if (!class_file) throw new Error(`${file.name}: is empty, or too large for the page. Choose a class file.`);
    return { class_file, source: file.name };
  }, `Opened ${file.name}. Add new work below, or show what is on record.`);
}

function save() {
  // With the time in its name, a save never replaces an earlier one, and the newest is plain to see.
  const time = new Date().toLocaleString("sv").replaceAll(":", ".");
  const name = `${now().class.name.replace(/[^\p{L}\p{M}\p{N} _-]+/gu, "-")} ${time}${SUFFIX}`;
  saved = now().class_file;
  saveAs(name, saved, "application/octet-stream");
  draw(`Saved as ${name}, in your downloads. Open the newest copy next time, and delete the older ones.`);
}

function undo() {
  states.pop();
  markOutOfDate();
  draw("The last change was undone.");
  $("#done").focus();
}

function closeClass() {
  if (!mayClose()) return;
  states = [];
  markOutOfDate();
  draw();
  note("The class is closed.");
  $("#class-name").focus();
}

$("#start").onclick = () => begin(() => ({ class_file: "", name: $("#class-name").value }), "Add the first assignment below.");
$("input[type=file]", panel).onchange = open;
$("#save").onclick = $("#unsaved button").onclick = save;
$("#undo").onclick = undo;
$("#close").onclick = closeClass;
$("#again").onclick = () => change(...now().class.assignments.filter((name) => ["", name].includes($("#kept").value))
  .map((name) => ["again", name, ""]));
// Enter in one of these fields would otherwise start the run.
panel.onkeydown = (event) => {
  if (event.key !== "Enter" || !event.target.matches("input:not([type=file])")) return;
  event.preventDefault();
  $("button", event.target.closest(".fields"))?.click();
};
