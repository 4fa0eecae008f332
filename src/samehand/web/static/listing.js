// The list in a box: each file, folder or zip, with what was read from it.

import { $, $$, count, make, named, sum } from "./dom.js";
import { choices } from "./server.js";

const ROWS_AT_ONCE = 50;
const MOST_SHOWN_UNASKED = 5;

const facts = (...parts) => make("span", { className: "facts" }, parts.filter(Boolean).join(" · "));
const problem = (name, reason) => make("p", { className: "problem" }, named(name), `: ${reason}`);

export const authorsOf = (texts) => [...new Set(texts.map((text) => text.author).filter(Boolean))].sort();

export function totals(texts, skipped) {
  const authors = authorsOf(texts).length;
  const unusable = skipped.filter((file) => file.stops).length;
  return [count(texts.length, "text"), count(sum(texts, (text) => text.words), "word"),
    authors && count(authors, "author"), skipped.length > unusable && `${skipped.length - unusable} skipped`,
    unusable && `${unusable} to remove or replace`].filter(Boolean).join(" · ");
}

export class Listing {
  // What the user has opened, closed and lengthened outlasts each redrawing.
  #open = new Map();
  #lengths = new Map();

  /** `actions` has remove(test), and setAuthor(text, author) where authors can be corrected. */
  constructor(element, actions) {
    Object.assign(this, { element, actions });
  }

  show(entries, { texts, skipped }) {
    const groups = new Map();
    const groupOf = new Map(entries.map((entry) => [entry.name, entry.group]));
    const put = (kind, name, item) => {
      if (!groups.has(name)) groups.set(name, { name, entries: [], texts: [], skipped: [] });
      groups.get(name)[kind].push(item);
    };
    for (const entry of entries) put("entries", entry.group, entry);
    for (const text of texts) put("texts", groupOf.get(text.upload) ?? text.upload, text);
    for (const file of skipped) put("skipped", groupOf.get(file.upload) ?? file.upload, file);
    const focused = this.element.contains(document.activeElement) && document.activeElement.focusKey;
    const troubled = (group) => group.entries.some((entry) => entry.problem) || group.skipped.some((file) => file.stops);
    const listed = [...groups.values()].sort((a, b) => troubled(b) - troubled(a));
    this.#someRows(this.element, "", listed, (group) => this.#group(group));
    if (focused) $$("*", this.element).find((each) => each.focusKey === focused)?.focus();
  }

  #someRows(list, key, items, row) {
    const length = this.#lengths.get(key) ?? ROWS_AT_ONCE;
    const onclick = () => {
      this.#lengths.set(key, length + 4 * ROWS_AT_ONCE);
      $("summary, button", this.#someRows(list, key, items, row).children[length])?.focus();
    };
    list.replaceChildren(...items.slice(0, length).map(row));
    if (items.length > length) {
      const more = `Show more (${(items.length - length).toLocaleString("en")} left)`;
      list.append(make("li", {}, make("button", { type: "button", className: "small", onclick }, more)));
    }
    return list;
  }

  #group({ name, entries, texts, skipped }) {
    const alone = entries.every((entry) => entry.name === name) && texts.length + skipped.length <= 1;
    const row = (item) => {
      const isFileInFolder = item.upload.startsWith(`${name}/`) && item.upload === item.name;
      const remover = isFileInFolder && this.#remover(item.name, (entry) => entry.name === item.upload);
      if (!item.reason) return this.#text(item, remover);
      if (!item.stops) return make("div", {}, problem(`${item.name} (skipped)`, item.reason), remover);
      return make("div", {}, problem(item.name, `${item.reason} Nothing can be weighed until it is removed or replaced.`), remover);
    };
    const items = [...skipped, ...texts];
    const problems = entries.filter((entry) => entry.problem).map((entry) => make("div", {},
      problem(entry.name, entry.problem), !alone && this.#remover(entry.name, (each) => each === entry)));
    let content;
    if (!items.length) content = !(alone && problems.length) && make("p", {}, named(name));
    else if (alone) content = row(items[0]);
    else {
      content = this.#opening(`group ${name}`, items.length <= MOST_SHOWN_UNASKED, [named(name), facts(totals(texts, skipped))],
        () => [this.#someRows(make("ul"), name, items, (item) => make("li", {}, row(item)))]);
    }
    return make("li", {}, entries.length && this.#remover(name, (entry) => entry.group === name), content, ...problems);
  }

  #remover(name, unwanted) {
    const onclick = () => this.actions.remove(unwanted);
    return make("button", { type: "button", className: "small remove", ariaLabel: `Remove ${name}`, focusKey: `remove ${name}`, onclick }, "Remove");
  }

  #text(text, remover) {
    const language = choices.languages[text.language] ?? "language unknown";
    const was = text.first_author && text.first_author !== text.author ? ` (was ${text.first_author})` : "";
    const author = text.author ? `by ${text.author}${was}` : this.actions.setAuthor && "no author: open it to name one";
    const heading = [named(text.name), facts(count(text.words, "word"), language, author),
      ...text.warnings.map((warning) => make("span", { className: "problem warning" }, named(text.name), `: ${warning}`))];
    return this.#opening(`text ${text.name}`, false, heading, () => [
      this.actions.setAuthor && make("label", {}, "Author ", make("input", {
        value: text.author ?? "", ariaLabel: `Author of ${text.name}`, focusKey: `author ${text.name}`,
        onchange: ({ target }) => this.actions.setAuthor(text, target.value.trim()),
        // Enter would otherwise start the run.
        onkeydown: (event) => { if (event.key === "Enter") { event.preventDefault(); event.target.onchange(event); } },
      })),
      make("p", { className: "facts" }, text.cut ? "The start of the text that will be analysed:" : "The text that will be analysed:"),
      make("div", { className: "analysed", dir: "auto", tabIndex: 0 }, text.text),
      leftOut(text.left_out),
      remover,
    ]);
  }

  /** A section whose content is made only once it is opened, so that long lists stay quick. */
  #opening(key, openAtFirst, heading, content) {
    const open = this.#open.get(key) ?? openAtFirst;
    const details = make("details", { open }, make("summary", { focusKey: key }, ...heading));
    const complete = () => details.open && details.children.length === 1 && details.append(...content().filter(Boolean));
    details.ontoggle = () => { this.#open.set(key, details.open); complete(); };
    complete();
    return details;
  }
}

function leftOut(parts) {
  const listed = Object.entries(parts ?? {}).map(([kind, words]) => `${kind} (${count(words, "word")})`);
  return listed.length && make("p", { className: "facts" }, `Left out: ${listed.join(", ")}.`);
}
