"use strict";

const CORPUS = "A folder with one folder for each person, a zip, or a Moodle, Canvas or Blackboard download.";
const REFERENCE = ["Reference texts (optional)",
  "Thirty or more texts of the same kind by other people make the answer much more reliable."];
// For each job: its question, and for each box its title and hint.
const JOBS = {
  verify: ["Did the writer of these known texts also write this one?", {
    questioned: ["Questioned text", "The text whose author is in doubt. Word, PDF, e-mail or plain text."],
    known: ["Known texts", "Texts that the person certainly wrote, of the same kind if possible."],
    reference: REFERENCE,
  }],
  attribute: ["Which of several people, if any, wrote this text?", {
    questioned: ["Questioned text", "The text whose author is in doubt."],
    candidates: ["Candidates", CORPUS],
  }],
  scan: ["Does the hand change inside this document?", {
    document: ["Document", "At least 1,600 words."],
    known: ["Known texts (optional)", "Without them, the document's parts are compared with each other."],
    candidates: ["Candidates (optional)", `${CORPUS} With them, each stretch is given to its likeliest writer.`],
  }],
  screen: ["Is any text in this class unlike its writer's others?", {
    texts: ["The class's texts", CORPUS],
    earlier: ["Earlier work (optional)", `${CORPUS} Without it, each person needs two or more texts.`],
  }],
  explore: ["Which texts in this collection go together?", {
    texts: ["The texts", `${CORPUS} Texts without authors serve too.`],
  }],
  contrast: ["Which words set these two groups of texts apart?", {
    first: ["The first group", "The report lists what these texts prefer and avoid."],
    second: ["The second group", "The texts to compare them with."],
  }],
};
const MOST_BYTES = 45 * 2 ** 20;

const $ = (selector, within = document) => within.querySelector(selector);
const form = $("form");
const boxes = {};

function makeBox(role) {
  const element = $("#box").content.firstElementChild.cloneNode(true);
  const box = { element, files: [], paste: $("textarea", element) };
  element.dataset.role = role;
  for (const input of element.querySelectorAll("input")) {
    input.addEventListener("change", () => { addFiles(box, input.files); input.value = ""; });
  }
  element.addEventListener("dragover", () => element.classList.add("over"));
  element.addEventListener("dragleave", () => element.classList.remove("over"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("over");
    addFiles(box, event.dataTransfer.files);
  });
  return box;
}

function addFiles(box, files) {
  box.files.push(...files);
  $("ul", box.element).replaceChildren(...box.files.map((file) => {
    const item = document.createElement("li");
    const name = Object.assign(document.createElement("bdi"), { textContent: nameOf(file) });
    const remove = Object.assign(document.createElement("button"), { type: "button", textContent: "Remove" });
    remove.setAttribute("aria-label", `Remove ${file.name}`);
    remove.addEventListener("click", () => {
      box.files.splice(box.files.indexOf(file), 1);
      addFiles(box, []);
      $("input", box.element).focus();
    });
    item.append(name, remove);
    return item;
  }));
}

// A chosen folder's own name is dropped, so that the folders inside it name the authors.
const nameOf = (file) => file.webkitRelativePath.split("/").slice(1).join("/") || file.name;

function showJob() {
  const job = form.elements.job.value;
  $("#boxes").replaceChildren(...Object.entries(JOBS[job][1]).map(([role, [title, hint]]) => {
    const box = boxes[role] ??= makeBox(role);
    $("legend", box.element).textContent = title;
    $(".hint", box.element).textContent = hint;
    box.paste.setAttribute("aria-label", `${title}: paste a text`);
    box.paste.hidden = hint.includes(CORPUS);
    return box.element;
  }));
  $("#matches").hidden = $("#rate").hidden = job !== "screen";
  $("#measure").hidden = job !== "explore";
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: nameOf(file), base64: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name}: cannot be read. For a folder, use "Choose a folder".`));
    reader.readAsDataURL(file);
  });
}

async function requestFor(job) {
  const roles = Object.keys(JOBS[job][1]);
  if (roles.flatMap((role) => boxes[role].files).reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error("These files are over 45 MB together. Send fewer, or use the command line.");
  }
  const request = { report: true, keep_all: form.elements.keep_all.checked };
  if (job === "screen") {
    request.name_matches = form.elements.name_matches.checked;
    request.flag_rate = (form.elements.flag_rate.value || 5) / 100;
  }
  if (job === "explore") request.measure = form.elements.measure.value;
  for (const name of ["language", "author", "known_author", "kind", "since", "until"]) request[name] = form.elements[name].value.trim() || null;
  for (const role of roles) {
    const { files, paste } = boxes[role];
    request[role] = await Promise.all(files.map(encoded));
    if (!paste.hidden && paste.value.trim()) request[role].push(paste.value);
  }
  return request;
}

function offer(link, content, type) {
  URL.revokeObjectURL(link.href);
  link.hidden = !content;
  link.href = URL.createObjectURL(new Blob([content ?? ""], { type }));
}

function offerRows({ texts, roll }) {
  $("#row").replaceChildren(new Option("the flagged rows", ""),
    ...texts.map((text, at) => new Option(`row ${at + 1}: ${text.author}`, at + 1)));
  $("#student").replaceChildren(new Option("the whole class", ""),
    ...Object.keys(roll.students).map((name) => new Option(`${name} alone`, name)));
}

// The server keeps nothing, so another view of a screening sends the same request again.
let lastRequest;

async function run(view) {
  if (form.ariaBusy === "true") return;
  const job = view ? "screen" : form.elements.job.value;
  const started = Date.now();
  const tick = () => {
    $("#progress span").textContent = `Weighing the evidence: ${Math.round((Date.now() - started) / 1000)} s`;
  };
  const timer = setInterval(tick, 1000);
  tick();
  form.ariaBusy = "true";
  $("#progress").hidden = false;
  $("#error").hidden = $("#result").hidden = true;
  try {
    if (!view) lastRequest = await requestFor(job);
    const body = JSON.stringify({ ...lastRequest, ...view });
    const response = await fetch(`api/${job}`, { method: "POST", body, headers: { "Content-Type": "application/json" } })
      .catch(() => { throw new Error("samehand does not answer. Start it again with: samehand serve"); });
    const answer = await response.json().catch(() => ({ error: "Something went wrong. The terminal says what." }));
    if (!response.ok) throw new Error(answer.error);
    $("#rows").hidden = job !== "screen";
  $("#measure").hidden = job !== "explore";
    if (job === "screen" && !view) offerRows(answer);
    offer($("#download"), answer.report, "text/html");
    offer($("#table"), answer.csv, "text/csv");
    $("iframe").srcdoc = answer.report;
    $("#result").hidden = false;
  } catch (error) {
    Object.assign($("#error"), { textContent: error.message, hidden: false }).scrollIntoView({ block: "nearest" });
  } finally {
    clearInterval(timer);
    form.ariaBusy = "false";
    $("#progress").hidden = true;
  }
}

function fitReport() {
  const frame = $("iframe");
  frame.style.height = `${frame.contentDocument.documentElement.offsetHeight + 4}px`;
}

async function tryExample() {
  const example = await (await fetch("example.json")).json();
  form.elements.job.value = "verify";
  showJob();
  for (const role of Object.keys(JOBS.verify[1])) {
    Object.assign(boxes[role], { files: [] }).paste.value = "";
    addFiles(boxes[role], (example[role] ?? []).map(({ name, text }) => new File([text], name)));
  }
  await run();
}

for (const [job, [question]] of Object.entries(JOBS)) {
  const label = document.createElement("label");
  const radio = Object.assign(document.createElement("input"), { type: "radio", name: "job", value: job });
  radio.checked = job === "verify";
  label.append(radio, ` ${question}`);
  $("#jobs").append(label);
}
// A file dropped beside a box would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("resize", fitReport);
$("iframe").addEventListener("load", () => {
  fitReport();
  $("iframe").contentDocument.addEventListener("toggle", fitReport, true);
  if (!$("#result").hidden) { $("#result").focus(); $("#result").scrollIntoView(); }
});
$("#jobs").addEventListener("change", showJob);
$("#show").addEventListener("click", () => run({ open: [$("#row").value].filter(Boolean), student: $("#student").value || null }));
$("#example").addEventListener("click", tryExample);
form.addEventListener("submit", (event) => { event.preventDefault(); run(); });
showJob();
