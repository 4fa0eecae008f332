// One box of texts: its files, pasted text, speaker and corrected authors, and the server's reading of them.

import { Corrections } from "./corrections.js";
import { $, $$, count, fill, make, note } from "./dom.js";
import { Files, requireRoom } from "./files.js";
import { Listing, authorsOf, totals } from "./listing.js";
import { chosen, dropped } from "./picking.js";
import { choicesKnown, send } from "./server.js";

const NOTHING_READ = { texts: [], skipped: [], speakers: [], doubts: [] };
const PAUSE_BEFORE_READING_MS = 300;
const SPEAKER_LABELS = { author: "Speaker", known_author: "Speaker in the known texts" };
// No file's name can be this.
const TOGETHER = "/";

const chooser = (label, kind) => make("label", { className: "button small" }, label, make("input", { type: "file", ...kind }));

const emptyBox = () => make("fieldset", { className: "box" },
  make("legend"),
  make("p", { className: "hint" }),
  chooser("Choose files", { multiple: true }), " ",
  chooser("Choose a folder", { webkitdirectory: true }), " ",
  make("span", { className: "hint" }, "or drop them here"),
  make("textarea", { rows: 3, placeholder: "Or paste a text", dir: "auto", autocomplete: "off", spellcheck: false }),
  make("label", { className: "speaker", hidden: true }, make("span"), " ", make("select")),
  make("label", { className: "papers", hidden: true }, make("span"), " ", make("select"), make("span", { className: "hint" })),
  make("p", { className: "total", role: "status" }),
  make("div", { className: "doubts" }),
  make("ul", { className: "listing" }));

/** It sends "edit" for any change, "own" before the user adds a text, and "read" when `read` is new. */
export class Box {
  files = new Files();
  read = NOTHING_READ;
  adding = choicesKnown;
  #edits = 0;
  #asked;
  #reading;
  #previewed;

  constructor(role, description) {
    const element = this.element = emptyBox();
    this.role = element.dataset.role = role;
    this.corrections = new Corrections(this, description, () => this.#tell("edit"));
    $(".listing", element).before(this.corrections.element);
    this.papers = $(".papers select", element);
    this.paste = $("textarea", element);
    this.speaker = $(".speaker select", element);
    this.listing = new Listing($(".listing", element), {
      remove: (unwanted) => { this.remove(unwanted); $("input", element).focus(); },
      setAuthor: description.as === "corpus" && ((text, author) => this.corrections.setAuthor(text, author)),
    });
    for (const input of $$("input", element)) {
      input.onchange = () => { this.#addOwn(chosen(input)); input.value = ""; };
    }
    this.paste.oninput = () => { this.#tell("own"); this.#edited(); };
    this.speaker.onchange = () => this.#edited();
    this.papers.onchange = () => this.#tell("edit");
    element.ondragover = element.ondragleave = ({ type }) => element.classList.toggle("over", type === "dragover");
    element.ondrop = ({ dataTransfer }) => {
      element.classList.remove("over");
      if (dataTransfer.types.includes("Files") && !element.matches(":disabled")) this.#addOwn(dropped(dataTransfer));
    };
  }

  describe(description) {
    const { title, hint, optional, as, speaker } = this.description = description;
    $("legend", this.element).textContent = optional ? `${title} (optional)` : title;
    $(".hint", this.element).textContent = hint;
    $(".speaker span", this.element).textContent = SPEAKER_LABELS[speaker] ?? "";
    Object.assign(this.paste, { ariaLabel: `${title}: paste a text`, hidden: as === "corpus" });
    this.#offerPapers();
  }

  get isEmpty() {
    return !this.files.entries.length && !this.paste.value.trim();
  }

  get #everything() {
    const files = this.files.usable.map(({ name, base64 }) => ({ name, base64 }));
    return this.paste.value.trim() ? [...files, this.paste.value] : files;
  }

  /** The files, zips and pasted text that have something to weigh, if the question is about one paper. */
  get #paperNames() {
    return this.description.onePaper ? [...new Set(this.read.texts.map((text) => text.upload))] : [];
  }

  get #hasSeveralPapers() {
    return this.#paperNames.length > 0 && new Set(this.read.texts.map((text) => text.name)).size > 1;
  }

  get uploads() {
    const all = this.#everything;
    if (!this.#hasSeveralPapers || this.papers.value === TOGETHER) return all;
    // Only pasted text has no name.
    return [all.find(({ name }) => name === this.papers.value) ?? all.at(-1)];
  }

  add(picked) {
    this.adding = this.adding.then(async () => {
      const replaced = await this.files.add(await picked);
      this.#edited();
      if (replaced) note(`${count(replaced, "file")} had changed, and ${replaced === 1 ? "was" : "were"} replaced.`);
    }).catch((error) => this.#show({ ...this.read, doubts: [error.message] }));
    return this.adding;
  }

  remove(unwanted) {
    this.files.remove(unwanted);
    const names = new Set(this.files.entries.map((entry) => entry.name));
    const kept = (item) => names.has(item.upload);
    const removed = this.read.texts.filter((text) => !kept(text));
    this.read = { ...this.read, texts: this.read.texts.filter(kept), skipped: this.read.skipped.filter(kept) };
    this.corrections.forget(removed);
    this.#edited();
  }

  clear() {
    this.paste.value = "";
    this.corrections.clear();
    this.remove(() => true);
  }

  /** Refuses a box that cannot be sent as it stands. */
  async check() {
    await this.adding;
    const { title, optional } = this.description;
    if (this.isEmpty && !optional) throw new Error(`${title}: this box is empty. Add a text to it.`);
    await this.files.check();
    const bad = this.files.entries.find((entry) => entry.problem);
    if (bad) {
      this.#edited();
      throw new Error(`${bad.name}: ${bad.problem}`);
    }
    if (this.description.onePaper) await this.#requireChoiceOfPaper();
  }

  async #requireChoiceOfPaper() {
    const [first, second] = this.#everything;
    if (!second && !/\.zip$/i.test(first.name)) return;
    for (let awaited; awaited !== this.#previewed;) await (awaited = this.#previewed);
    const unusable = this.read.skipped.find((file) => file.stops);
    if (unusable) throw new Error(`${unusable.name}: ${unusable.reason}`);
    if (this.#hasSeveralPapers && !this.papers.value) {
      throw new Error(`${this.description.title}: this box has several texts. Under “What should be weighed?”, `
        + "choose one of them, or say that one person wrote them all.");
    }
  }

  /** Shows what will be analysed under these options. It asks the server only if something has changed. */
  preview(options) {
    const request = { ...options, as: this.description.as, box: this.role, authors: { files: this.corrections.authors } };
    const asked = JSON.stringify([request, this.#edits]);
    if (asked === this.#asked) return;
    this.#asked = asked;
    this.#previewed = this.#readAgain(request);
  }

  async #readAgain(request) {
    this.#reading?.abort();
    const { signal } = this.#reading = new AbortController();
    const files = this.#everything;
    if (!files.length) return this.#show(NOTHING_READ);
    this.listing.show(this.files.entries, this.read);
    $(".total", this.element).textContent = "Reading…";
    try {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_BEFORE_READING_MS));
      await choicesKnown;
      signal.throwIfAborted();
      requireRoom(this.files.usable);
      this.#show(await send("files", { ...request, files }, signal));
    } catch (error) {
      if (!signal.aborted) this.#show({ ...NOTHING_READ, speakers: this.read.speakers, doubts: [error.message] });
    }
  }

  #offerPapers() {
    const names = this.#paperNames;
    const texts = JSON.stringify(this.read.texts.map((text) => text.name));
    // An answer about some texts says nothing about others.
    if (texts !== this.papers.texts) Object.assign(this.papers, { value: "", texts });
    const alone = names.filter((name) => this.read.texts.filter((text) => text.upload === name).length === 1);
    fill(this.papers, [["not chosen", ""], ...alone.map((name) => [`${name} alone`, name]),
      ["all together: one person wrote them", TOGETHER]]);
    $(".papers span", this.element).textContent = `There are ${count(this.read.texts.length, "text")} here. What should be weighed?`;
    $(".papers .hint", this.element).textContent = alone.length < names.length
      ? "To weigh a text from a zip alone, unpack the zip and add that file."
      : "If different people may have written them, weigh each alone, in turn.";
    $(".papers", this.element).hidden = !this.#hasSeveralPapers;
  }

  /** What is said of files, folders and zips that came with one name. */
  #namesakes() {
    const groupOf = new Map(this.files.entries.map((entry) => [entry.name, entry.group]));
    const byGroup = Map.groupBy(this.read.texts, (text) => groupOf.get(text.upload));
    return this.files.namesakes.map((groups) => {
      const [later, first] = groups.map((group) => authorsOf(byGroup.get(group) ?? []));
      const said = `${groups[1]} and ${groups[0]} came with one name, and are listed apart.`;
      const both = later.filter((author) => first.includes(author));
      if (this.description.as !== "corpus" || !later.length) return said;
      const matched = this.description.inClass ? " Earlier work is matched by these names, so check them there too." : "";
      if (!both.length) return `${said} If one person wrote both, use “Pair two names”.${matched}`;
      return `${said} ${both.length > 1 ? "Each author who is in both counts as one person" : `Both count as the work of ${both[0]}`}.`;
    });
  }

  #show(read) {
    const { texts, skipped, speakers, doubts } = this.read = read;
    this.listing.show(this.files.entries, read);
    $(".total", this.element).textContent = texts.length + skipped.length > 1 ? totals(texts, skipped) : "";
    $(".doubts", this.element).replaceChildren(...[...this.#namesakes(), ...doubts].map((doubt) => make("p", {}, doubt)));
    this.#offerPapers();
    const before = this.speaker.value;
    const offered = this.description.speaker ? speakers : [];
    fill(this.speaker, [["not chosen", ""], ...offered.map(({ name, words }) => [`${name} (${count(words, "word")})`, name])]);
    $(".speaker", this.element).hidden = !offered.length;
    this.#tell(this.speaker.value === before ? "read" : "edit");
  }

  #addOwn(picked) {
    this.#tell("own");
    this.add(picked);
  }

  #edited() {
    this.#edits++;
    this.#tell("edit");
  }

  #tell(what) {
    document.dispatchEvent(new Event(what));
  }
}
