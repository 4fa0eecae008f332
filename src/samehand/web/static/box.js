// One box of texts: its files, pasted text, speaker and corrected authors, and the server's reading of them.

import { $, $$, count, fill, make, note } from "./dom.js";
import { Files, requireRoom } from "./files.js";
import { Listing, authorsOf, totals } from "./listing.js";
import { chosen, dropped } from "./picking.js";
import { choicesKnown, send } from "./server.js";

const NOTHING_READ = { texts: [], skipped: [], speakers: [], doubts: [] };
const PAUSE_BEFORE_READING_MS = 300;
const SPEAKER_LABELS = { author: "Speaker", known_author: "Speaker in the known texts" };
// A request has one set of corrections for all further terms.
const termsAuthors = new Map();

const chooser = (label, kind) => make("label", { className: "button small" }, label, make("input", { type: "file", ...kind }));

const emptyBox = () => make("fieldset", { className: "box" },
  make("legend"),
  make("p", { className: "hint" }),
  chooser("Choose files", { multiple: true }), " ",
  chooser("Choose a folder", { webkitdirectory: true }), " ",
  make("span", { className: "hint" }, "or drop them here"),
  make("textarea", { rows: 3, placeholder: "Or paste a text", dir: "auto", autocomplete: "off", spellcheck: false }),
  make("label", { className: "speaker", hidden: true }, make("span"), " ", make("select")),
  make("p", { className: "total", role: "status" }),
  make("div", { className: "doubts" }),
  make("ul", { className: "listing" }),
  make("details", { className: "pairing", hidden: true },
    make("summary", {}, "Pair two names"),
    make("div", { className: "fields" },
      make("label", {}, "This name ", make("select")),
      make("label", {}, "is the same person as ", make("select")),
      make("button", { type: "button" }, "Pair"))));

/** It sends "edit" for any change, "own" before the user adds a text, and "read" when `read` is new. */
export class Box {
  files = new Files();
  read = NOTHING_READ;
  adding = choicesKnown;
  #edits = 0;
  #asked;
  #reading;

  constructor(role, description) {
    const element = this.element = emptyBox();
    this.role = element.dataset.role = role;
    this.authors = description.term ? termsAuthors : new Map();
    this.paste = $("textarea", element);
    this.speaker = $(".speaker select", element);
    this.listing = new Listing($(".listing", element), {
      remove: (unwanted) => { this.remove(unwanted); $("input", element).focus(); },
      setAuthor: description.as === "corpus" && ((text, author) => this.#setAuthor([text], author)),
    });
    for (const input of $$("input", element)) {
      input.onchange = () => { this.#addOwn(chosen(input)); input.value = ""; };
    }
    this.paste.oninput = () => { this.#tell("own"); this.#edited(); };
    this.speaker.onchange = () => this.#edited();
    element.ondragover = element.ondragleave = ({ type }) => element.classList.toggle("over", type === "dragover");
    element.ondrop = ({ dataTransfer }) => {
      element.classList.remove("over");
      if (dataTransfer.types.includes("Files") && !element.matches(":disabled")) this.#addOwn(dropped(dataTransfer));
    };
    $(".pairing button", element).onclick = () => {
      const [name, other] = $$(".pairing select", element).map((select) => select.value);
      this.#setAuthor(this.read.texts.filter((text) => text.author === name), other);
    };
  }

  describe(description) {
    const { title, hint, optional, as, speaker } = this.description = description;
    $("legend", this.element).textContent = optional ? `${title} (optional)` : title;
    $(".hint", this.element).textContent = hint;
    $(".speaker span", this.element).textContent = SPEAKER_LABELS[speaker] ?? "";
    Object.assign(this.paste, { ariaLabel: `${title}: paste a text`, hidden: as === "corpus" });
  }

  get isEmpty() {
    return !this.files.entries.length && !this.paste.value.trim();
  }

  get uploads() {
    const files = this.files.usable.map(({ name, base64 }) => ({ name, base64 }));
    return this.paste.value.trim() ? [...files, this.paste.value] : files;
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
    for (const text of this.read.texts) if (!kept(text)) this.authors.delete(text.name);
    this.read = { ...this.read, texts: this.read.texts.filter(kept), skipped: this.read.skipped.filter(kept) };
    this.#edited();
  }

  clear() {
    this.paste.value = "";
    this.authors.clear();
    this.remove(() => true);
  }

  /** Refuses a box that cannot be sent as it stands. */
  async check() {
    await this.adding;
    const { title, optional } = this.description;
    if (this.isEmpty && !optional) throw new Error(`${title}: this box is empty. Add a text to it.`);
    await this.files.check();
    const bad = this.files.entries.find((entry) => entry.problem);
    if (!bad) return;
    this.#edited();
    throw new Error(`${bad.name}: ${bad.problem}`);
  }

  /** Shows what will be analysed under these options. It asks the server only if something has changed. */
  async preview(options) {
    const asked = JSON.stringify([options, this.#edits, [...this.authors]]);
    if (asked === this.#asked) return;
    this.#asked = asked;
    this.#reading?.abort();
    const { signal } = this.#reading = new AbortController();
    const files = this.uploads;
    if (!files.length) return this.#show(NOTHING_READ);
    this.listing.show(this.files.entries, this.read);
    $(".total", this.element).textContent = "Reading…";
    try {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_BEFORE_READING_MS));
      await choicesKnown;
      signal.throwIfAborted();
      requireRoom(this.files.usable);
      const authors = { files: Object.fromEntries(this.authors) };
      this.#show(await send("files", { ...options, files, authors, as: this.description.as }, signal));
    } catch (error) {
      if (!signal.aborted) this.#show({ ...NOTHING_READ, speakers: this.read.speakers, doubts: [error.message] });
    }
  }

  offerPairs(everyone) {
    const own = this.description.as === "corpus" ? authorsOf(this.read.texts) : [];
    const [name, other] = $$(".pairing select", this.element);
    fill(name, own.map((each) => [each]));
    fill(other, everyone.map((each) => [each]));
    $(".pairing", this.element).hidden = !own.length || everyone.length < 2;
  }

  #show(read) {
    const { texts, skipped, speakers, doubts } = this.read = read;
    this.listing.show(this.files.entries, read);
    $(".total", this.element).textContent = texts.length + skipped.length > 1 ? totals(texts, skipped) : "";
    $(".doubts", this.element).replaceChildren(...doubts.map((doubt) => make("p", {}, doubt)));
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

  #setAuthor(texts, author) {
    for (const { name } of texts) {
      if (author) this.authors.set(name, author);
      else this.authors.delete(name);
    }
    this.#edited();
  }

  #edited() {
    this.#edits++;
    this.#tell("edit");
  }

  #tell(what) {
    document.dispatchEvent(new Event(what));
  }
}
