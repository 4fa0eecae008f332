// One box's files, each as it was when it was added.

import { sum } from "./dom.js";
import { choices } from "./server.js";

const MOST_FILES = 5000;
const CHANGED = "it has changed or moved since you added it. Add it again to replace it, or remove it.";
// Systems and editors rewrite and delete these as they please, and the server skips them.
const FLEETING = /(^|\/)(\.|~\$|thumbs\.db$|desktop\.ini$)/i;

const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1).replace(".0", "")} MB`;
const inFolder = (entry) => entry.name.includes("/");
const below = (entry) => entry.name.slice(entry.group.length);
// The server takes "Ann", "ann" and "Ann.zip" for one author.
const nameKey = (group) => group.normalize("NFKC").toLowerCase().replace(/\.zip$/, "");

/** In base64, or null if it cannot be read, as happens once a file has been saved again. */
function contentOf(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? null : reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

/** `group` is the file, folder or zip that was added, and `given` is what that was called before it was kept apart. */
async function entryFor({ name, file, item }) {
  const [group] = name.split("/");
  const entry = { name, file, item, group, given: group, base64: "" };
  if (file.size > choices.most_bytes) {
    const sizes = `${megabytes(file.size)}, and the page takes ${megabytes(choices.most_bytes)} in all`;
    return { ...entry, problem: `it is too large: ${sizes}. Remove it, or save its text alone in a smaller file.` };
  }
  const base64 = await contentOf(file);
  if (base64 !== null || FLEETING.test(name)) return { ...entry, base64: base64 ?? "" };
  return { ...entry, problem: "it cannot be read. Close it in other programs and add it again, or remove it." };
}

export function requireRoom(entries) {
  const total = sum(entries, ({ file }) => file.size);
  if (total <= choices.most_bytes) return;
  const largest = entries.toSorted((a, b) => b.file.size - a.file.size).slice(0, 3)
    .map(({ name, file }) => `${name} (${megabytes(file.size)})`);
  throw new Error(`The files are ${megabytes(total)} together, and the page takes ${megabytes(choices.most_bytes)}. `
    + `Remove some. The largest: ${largest.join(", ")}.`);
}

export class Files {
  entries = [];

  get usable() {
    return this.entries.filter((entry) => !entry.problem);
  }

  /** Each group that was kept apart, with the earlier one whose name it came with. */
  get namesakes() {
    const groups = [...new Map(this.entries.map(({ group, given }) => [group, nameKey(given)]))];
    return [...Map.groupBy(groups, ([, key]) => key).values()]
      .flatMap(([[first], ...later]) => later.map(([group]) => [group, first]));
  }

  /** Resolves to how many files took the place of older versions. */
  async add(picked) {
    if (picked.length > MOST_FILES) throw new Error("A box takes up to 5,000 files. Choose a smaller folder.");
    const added = await Promise.all(picked.map(entryFor));
    await this.check();
    const broken = this.entries.filter((old) => old.problem);
    for (const entries of Map.groupBy(added, ({ item, group }) => `${item}/${group}`).values()) {
      if (inFolder(entries[0])) this.#addFolder(entries);
      else this.#addFile(entries[0]);
    }
    return broken.filter((old) => !this.entries.includes(old)).length;
  }

  #addFile(entry) {
    const alike = this.entries.filter((old) => old.file.name === entry.name);
    if (alike.some((old) => !old.problem && !entry.problem && old.base64 === entry.base64)) return;
    // A changed file that is added again goes back to its place, if it is plain which.
    const broken = alike.filter((old) => old.problem);
    const old = broken.find((each) => !inFolder(each)) ?? (broken.length === 1 && broken[0]);
    if (!old) return this.#put([entry], this.#freeName(entry));
    this.remove((each) => each === old);
    this.entries.push({ ...entry, name: old.name, group: old.group, given: old.given });
  }

  #addFolder(entries) {
    const byPlace = new Map(entries.map((entry) => [below(entry), entry]));
    const isInIt = (old) => FLEETING.test(old.name) || old.problem || byPlace.get(below(old))?.base64 === old.base64;
    // It is an earlier folder again only if it has all of that one's unchanged files. Anything less may be a shared form.
    const earlier = Map.groupBy(this.entries.filter((old) => inFolder(old) && old.given === entries[0].given), (old) => old.group);
    const [again] = [...earlier].find(([, olds]) => olds.every(isInIt)) ?? [];
    const byName = Map.groupBy(entries, (entry) => entry.file.name);
    this.remove((old) => old.group === again
      || (!inFolder(old) && byName.get(old.file.name)?.some((entry) => entry.base64 === old.base64)));
    this.#put(entries, again ?? this.#freeName(entries[0]));
  }

  #freeName(entry) {
    const taken = new Set(this.entries.map((old) => nameKey(old.group)));
    const ending = inFolder(entry) ? /()$/ : /(\.[^.]*)?$/;
    let name = entry.given;
    for (let copy = 2; taken.has(nameKey(name)); copy++) name = entry.given.replace(ending, ` (${copy})$1`);
    return name;
  }

  #put(entries, group) {
    this.entries.push(...entries.map((entry) => ({ ...entry, name: group + below(entry), group })));
  }

  remove(unwanted) {
    this.entries = this.entries.filter((entry) => !unwanted(entry));
  }

  /** Marks the files that are no longer as they were added. */
  async check() {
    await Promise.all(this.usable.filter(({ name }) => !FLEETING.test(name)).map(async (entry) => {
      if (await contentOf(entry.file) !== entry.base64) entry.problem = CHANGED;
    }));
  }
}
