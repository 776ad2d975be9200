// Upload a file, and My files.
import { bar, element, offer, reportingFailure, tell } from "./bar.js";
import { about, contents, download, keepCopy, read, write } from "./storage.js";

const MOST_MEGABYTES = 200; // as for courselib's own readers
const chooser = bar.querySelector("input[type=file]");
const dialog = bar.querySelector("dialog");

export function offerFiles(work) {
  offer("upload", () => chooser.click());
  offer("my-files", showFiles);
  chooser.onchange = () => {
    const files = [...chooser.files];
    chooser.value = ""; // so that the same file can be chosen again
    reportingFailure(() => upload(files, work));
  };
}

async function upload(files, work) {
  const [names, copies] = [[], []];
  let ownReplacement;
  for (const file of files) {
    if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`${file.name} has over ${MOST_MEGABYTES} MB.`);
    const name = file.name.replace(/[%:#?]/g, "_"); // JupyterLite reads a name as part of an address
    if (name === work.context.path) {
      ownReplacement = () => write(name, file);
      continue;
    }
    if (await about(name)) copies.push(await keepCopy(name, await read(name)));
    await write(name, file);
    names.push(name);
  }
  if (ownReplacement) return work.replaceBy(ownReplacement);
  const quoted = names.slice(0, 5).map((name) => `"${name}"`);
  const more = names.length > quoted.length ? ` and ${names.length - quoted.length} more` : "";
  const kept = copies.length ? ` What had that name is kept as ${copies[0]}.` : "";
  tell("upload", `Uploaded ${quoted.join(", ")}${more}, to this browser only.${kept}`, {
    "My files": showFiles,
  });
}

async function showFiles() {
  const { content } = await contents().get("", { content: true });
  const newestFirst = content
    .filter(({ type }) => type !== "directory")
    .sort((a, b) => new Date(b.last_modified) - new Date(a.last_modified));
  for (const link of dialog.querySelectorAll("a[href^='blob:']")) URL.revokeObjectURL(link.href);
  dialog.querySelector("table").replaceChildren(...(await Promise.all(newestFirst.map(rowOf))));
  dialog.showModal();
}

async function rowOf({ name, path }) {
  const href = await addressToOpen(path);
  const open = href ? element("a", { href, target: "_blank" }, "Open") : "";
  const onclick = () => reportingFailure(async () => download(name, await read(path)));
  const cells = [name, open, element("button", { onclick }, "Download")];
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

async function addressToOpen(path) {
  if (path.endsWith(".ipynb")) return `index.html?path=${encodeURIComponent(path)}`;
  if (!path.endsWith(".html")) return null;
  return URL.createObjectURL(new Blob([await read(path)], { type: "text/html" }));
}
