// The files that were chosen or dropped, as {name, file}, with their folders in their names.
// Each has the number of the `item` that it came in, since two that are dropped together can have one name.

export const chosen = (input) => [...input.files]
  .map((file, at) => ({ name: file.webkitRelativePath || file.name, file, item: file.webkitRelativePath ? 0 : at }));

export async function dropped(transfer) {
  // The browser empties `transfer` at the first await.
  const items = [...transfer.items].filter((item) => item.kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = items.map(([entry, file]) => (entry?.isDirectory ? below(entry) : [{ name: file.name, file }]));
  return (await Promise.all(found)).flatMap((files, item) => files.map((each) => ({ ...each, item })));
}

async function below(entry) {
  if (entry.isFile) {
    return [{ name: entry.fullPath.slice(1), file: await new Promise((...done) => entry.file(...done)) }];
  }
  const reader = entry.createReader();
  const children = [];
  // A folder is listed in batches, until an empty one.
  for (let batch; (batch = await new Promise((...done) => reader.readEntries(...done))).length;) children.push(...batch);
  return (await Promise.all(children.map(below))).flat();
}
