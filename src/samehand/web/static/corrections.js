// The user's word on who is who: the list of corrections, and the form that pairs two names.

import { $, $$, fill, make, named, smallButton } from "./dom.js";
import { authorsOf } from "./listing.js";

const inBold = (name) => make("b", {}, named(name));

/** The corrections of boxes that hold the same people, oldest first.
 *  Each is {box, name, author}, and has `text` if it is only for that text, whose author had been `name`. */
class People {
  boxes = [];
  corrections = [];

  /** What a request says of one box: the right author, by the name of a text or of an author. */
  authorsFor(box) {
    const authors = new Map();
    for (const { box: madeIn, text, name, author } of this.corrections) {
      if (text) {
        if (madeIn === box) authors.set(text, author);
        continue;
      }
      for (const [key, earlier] of authors) if (earlier === name) authors.set(key, author);
      if (!authors.has(name)) authors.set(name, author);
    }
    return Object.fromEntries(authors);
  }

  drop(unwanted) {
    this.corrections = this.corrections.filter((correction) => !unwanted(correction));
  }
}

const theClass = new People();

export class Corrections {
  #everyone = [];

  /** `changed` is called when the user has made or undone one. */
  constructor(box, { inClass }, changed) {
    Object.assign(this, { box, changed, people: inClass ? theClass : new People() });
    this.people.boxes.push(box);
    this.list = make("ul", { className: "corrections", ariaLabel: "Your corrections" });
    this.said = make("p", { className: "said", role: "status", tabIndex: -1 });
    this.form = make("details", { className: "pairing", hidden: true },
      make("summary", {}, "Pair two names"),
      make("div", { className: "fields" },
        make("label", {}, "This name ", make("select", { onchange: () => this.#offerOthers() })),
        make("label", {}, "is the same person as ", make("select")),
        make("button", { type: "button", onclick: () => this.#pair() }, "Pair")));
    this.element = make("div", {}, this.form, this.said, this.list);
  }

  get authors() {
    return this.people.authorsFor(this.box);
  }

  setAuthor({ name: text, first_author: name }, author) {
    this.people.drop((old) => old.box === this.box && old.text === text);
    const otherwise = new Map(Object.entries(this.authors)).get(name) ?? name;
    if (author && author !== otherwise) this.people.corrections.push({ box: this.box, text, name: otherwise, author });
    this.said.textContent = "";
    this.changed();
  }

  /** A correction goes with its texts, or it would merge whoever next comes with that name. */
  forget(removed) {
    const left = new Set(this.people.boxes.flatMap((box) => box.read.texts).map((text) => text.first_author));
    const gone = new Set(removed.map((text) => text.first_author).filter((name) => !left.has(name)));
    this.people.drop(({ box, text, name, author }) => (text
      ? box === this.box && removed.some((each) => each.name === text)
      : gone.has(name) || gone.has(author)));
    this.said.textContent = "";
  }

  clear() {
    this.people.corrections = [];
  }

  /** `everyone` has the names in all the boxes on show. */
  show(everyone) {
    const { texts } = this.box.read;
    const own = this.box.description.as === "corpus" ? authorsOf(texts) : [];
    this.#everyone = everyone;
    // With a name as the default, pressing Pair again would merge someone who was never chosen.
    fill($("select", this.form), [["choose a name", ""], ...own.map((name) => [name])]);
    this.#offerOthers();
    this.form.hidden = !own.length || everyone.length < 2;
    const here = new Set([...own, ...texts.map((text) => text.first_author)]);
    const listed = this.people.corrections
      .filter(({ box, text, name, author }) => box === this.box || (!text && (here.has(name) || here.has(author))));
    const rows = [...this.list.children];
    // Rows that stay are kept, and so is the focus on them.
    for (const row of rows) if (!listed.includes(row.correction)) row.remove();
    listed.forEach((correction, at) => {
      if (this.list.children[at]?.correction !== correction) this.list.insertBefore(this.#row(correction), this.list.children[at]);
    });
  }

  #offerOthers() {
    const [name, other] = $$("select", this.form);
    fill(other, [["choose a name", ""], ...this.#everyone.filter((each) => each !== name.value).map((each) => [each])]);
  }

  #pair() {
    const selects = $$("select", this.form);
    const [name, author] = selects.map((select) => select.value);
    if (!name || !author) return this.#say("Choose two names first.");
    for (const select of selects) select.value = "";
    this.#replace(null, { name, author });
  }

  #replace(old, pair) {
    this.people.drop((each) => each === old);
    if (pair) this.people.corrections.push({ box: this.box, ...pair });
    this.changed();
    this.#say(pair ? `Paired ${pair.name} with ${pair.author}.` : `Undone for ${old.text ?? old.name}.`);
  }

  #say(message) {
    this.said.textContent = message;
    if (!this.form.contains(document.activeElement)) this.said.focus();
  }

  #row(correction) {
    const { text, name, author } = correction;
    const words = text
      ? [inBold(text), " is taken as the work of ", inBold(author), "."]
      : [inBold(name), " is taken as ", inBold(author), this.people.boxes.length > 1 ? ", in all the class's work." : "."];
    return make("li", { correction }, make("span", {}, ...words),
      smallButton("Undo", `Undo the correction of ${text ?? name}`, () => this.#replace(correction)),
      text && name && smallButton(`Do so for every text by ${name}`, null, () => this.#replace(correction, { name, author })));
  }
}
