// The files of a study that the user gives as a folder, by choosing or by dropping it.

// salmon, kallisto and STAR give every sample's file one name, in a folder named for the sample. Genes go before transcripts.
const OUTPUTS = [/[^/]+\/quant\.genes\.sf(\.gz)?$/, /[^/]+\/(quant\.sf|abundance\.tsv|[^/]*ReadsPerGene\.out\.tab)(\.gz)?$/];

export const isOneSample = (file) => OUTPUTS.some((output) => output.test(file.name));

/** Of a folder's [path, file] pairs: those programs' files, without their logs and indexes; or else all that are not hidden. */
function wanted(found) {
  const shown = found.filter(([path]) => !path.includes("/.")).sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const output = OUTPUTS.find((each) => shown.some(([path]) => each.test(path)));
  if (!output) return shown.map(([, file]) => file);
  const named = ([path, file]) => new File([file], path.match(output)[0], { lastModified: file.lastModified });
  return shown.filter(([path]) => output.test(path)).map(named);
}

export const chosenFiles = ({ files, webkitdirectory }) => (webkitdirectory ? wanted([...files].map((file) => [file.webkitRelativePath, file])) : [...files]);

export async function droppedFiles({ items }) {
  // The items can be read only until the first await.
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = await Promise.all(dropped.map(async ([entry, file]) => (entry?.isDirectory ? wanted(await walk(entry)) : (file ?? []))));
  return found.flat();
}

async function walk(entry) {
  if (entry.isFile) return [[entry.fullPath, await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return found;
    found.push(...(await Promise.all(some.map(walk))).flat());
  }
}
