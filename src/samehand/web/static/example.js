// The example. It takes the boxes only while they are empty, and leaves them when the user brings a text.

import { note } from "./dom.js";
import { boxes, hasTexts, showQuestion } from "./form.js";
import { ask } from "./server.js";

const examples = new WeakSet();
const isExample = (entry) => examples.has(entry.file);
const holders = () => Object.values(boxes).filter((box) => box.files.entries.some(isExample));

export const holdsExample = () => holders().length > 0;
export const hasOwnTexts = () => hasTexts() && !holdsExample();
export const exampleTexts = () => ask("example.json");

export async function placeExample() {
  showQuestion("verify");
  for (const [role, texts] of Object.entries(await exampleTexts())) {
    const picked = texts.map(({ name, text }) => ({ name, file: new File([text], name) }));
    for (const { file } of picked) examples.add(file);
    await boxes[role].add(picked);
  }
}

export function removeExample() {
  if (!holdsExample()) return;
  for (const box of holders()) box.remove(isExample);
  note("The example's texts were taken out, so that only yours are used.");
}
