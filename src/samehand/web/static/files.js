// One box's files, each as it was when it was added.

import { sum } from "./dom.js";
import { choices } from "./server.js";

const MOST_FILES = 5000;
const CHANGED = "it has changed or moved since you added it. Add it again to replace it, or remove it.";
// Systems and editors rewrite and delete these as they please, and the server skips them.
const FLEETING = /(^|\/)(\.|~\$|thumbs\.db$|desktop\.ini$)/i;

const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1).replace(".0", "")} MB`;
const inFolder = (entry) => entry.name.includes("/");

/** In base64, or null if it cannot be read, as happens once a file has been saved again. */
function contentOf(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? null : reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

async function entryFor({ name, file }) {
  const entry = { name, file, group: name.split("/")[0], base64: "" };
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

  /** Resolves to how many files took the place of older versions. */
  async add(picked) {
    if (picked.length > MOST_FILES) throw new Error("A box takes up to 5,000 files. Choose a smaller folder.");
    const added = await Promise.all(picked.map(entryFor));
    await this.check();
    const groups = new Set(added.map((entry) => entry.group));
    const loose = new Set(added.filter((entry) => !inFolder(entry)).map((entry) => entry.name));
    const broken = this.entries.filter((old) => old.problem);
    // A folder's file that is added again by itself goes back into its folder, if it is plain which.
    for (const name of loose) {
      const [old, another] = broken.filter((each) => each.file.name === name);
      if (old && !another) Object.assign(added.find((entry) => entry.name === name), { name: old.name, group: old.group });
    }
    const names = new Set(added.map((entry) => entry.name));
    const replaced = new Set(broken.filter((old) => groups.has(old.group) || names.has(old.name)));
    this.remove((old) => replaced.has(old));
    this.#keepOnce(added);
    return replaced.size;
  }

  #keepOnce(added) {
    const earlier = Map.groupBy(this.entries, (entry) => entry.file.name);
    const taken = new Set(this.entries.map((entry) => entry.name));
    for (const entry of added) {
      const twin = earlier.get(entry.file.name)?.find((old) => old.base64 === entry.base64
        && (old.name === entry.name || !inFolder(old) || !inFolder(entry)));
      if (twin && inFolder(entry) && !inFolder(twin)) this.remove((old) => old === twin);
      else if (twin) continue;
      // Another file of the same name is no new version, since the first is still unchanged.
      const wanted = entry.name;
      for (let copy = 2; taken.has(entry.name); copy++) entry.name = wanted.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
      if (!inFolder(entry)) entry.group = entry.name;
      taken.add(entry.name);
      this.entries.push(entry);
    }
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
