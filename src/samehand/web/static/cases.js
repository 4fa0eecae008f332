// Which case a result belongs to, and what its files are called.

// Options and reference texts change how a case is weighed, and not which case it is.
const OF_THE_CASE = ["questioned", "document", "texts", "first", "second", "known", "candidates", "author", "known_author"];
// Even in letters of four bytes, the whole name stays within a file system's 255.
const MOST_LETTERS = 40;

const partsOf = ({ request }) => OF_THE_CASE.flatMap((field) => [request[field] ?? []].flat()
  .map((part) => `${field} ${part.base64 ?? part.text ?? part}`));

/** Whether `later` asks the same question of the same texts, to which it may have added. */
export function isSameCase(earlier, later) {
  const before = partsOf(earlier), now = new Set(partsOf(later));
  return earlier.job === later.job && before.length > 0 && before.every((part) => now.has(part));
}

const topOf = ({ name }) => name?.replace(/\/.*|\.\w+$/s, "");

/** The first text's folder or file, or a pasted text's opening words. A class is not named after one student. */
function titleOf({ request }) {
  const [text = ""] = OF_THE_CASE.flatMap((field) => request[field] ?? []);
  const tops = new Set([request.texts ?? []].flat().map(topOf));
  if (tops.size > 1) return `${request.texts.length} files`;
  return topOf(text) ?? text.trim().split(/\s+/, 4).join(" ");
}

/** As in verify-essay-2024-03-31-140559-report.html. `title` stands in for that of the texts. */
export function fileName(result, ending, title) {
  const words = (title || titleOf(result)).normalize().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  const local = new Date(result.made - result.made.getTimezoneOffset() * 60_000);
  const time = local.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  return [result.job, [...words].slice(0, MOST_LETTERS).join(""), time, ending].join("-").replace(/-+/g, "-");
}
