// Upload a file, and My files.
import { bar, element, offer, reportingFailure, tell } from "./bar.js";
import { COPY, about, contents, download, keepCopy, read, write } from "./storage.js";

const MOST_MEGABYTES = 200; // as for courselib's own readers
const WHY = "before an upload";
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
    const name = await nameFor(file);
    if (name === work.context.path) {
      ownReplacement = () => write(name, file);
      continue;
    }
    if (await about(name)) copies.push(await keepCopy(name, await read(name), WHY));
    await write(name, file);
    names.push(name);
  }
  if (ownReplacement) return work.replaceBy(ownReplacement, WHY);
  const quoted = names.slice(0, 5).map((name) => `"${name}"`);
  const more = names.length > quoted.length ? ` and ${names.length - quoted.length} more` : "";
  const kept = copies.length ? ` What had that name is kept as ${copies[0]}.` : "";
  const notebook = names.find((name) => name.endsWith(".ipynb"));
  tell("upload", `Uploaded ${quoted.join(", ")}${more}, to this browser only.${kept}`, {
    ...(notebook && { [`Open ${notebook}`]: async () => location.assign(await addressToOpen(notebook)) }),
    "My files": showFiles,
  });
}

/** A browser saves a second download as "04_mdl (1).ipynb", "04_mdl(1).ipynb" or "04_mdl-2.ipynb". */
async function nameFor(file) {
  const name = file.name.replace(/[%:#?]/g, "_"); // JupyterLite reads a name as part of an address
  const first = name.replace(/( ?\(\d+\)|-\d+)+(?=\.ipynb$)/, "");
  return first !== name && (await published()).includes(first) ? first : name;
}

/** The names of the lessons and homework that the site brings, in the course's order. */
async function published() {
  return (await fetch("../bar/published.json", { cache: "no-cache" }).catch(() => null))?.json() ?? [];
}

async function showFiles() {
  const [{ content }, course] = await Promise.all([contents().get("", { content: true }), published()]);
  const files = content.filter(({ type }) => type !== "directory");
  const newestFirst = files.sort((a, b) => new Date(b.last_modified) - new Date(a.last_modified));
  const others = newestFirst.filter(({ name }) => !course.includes(name));
  const groups = {
    "Your own files": others.filter(({ name }) => !COPY.test(name)),
    "The course": course.flatMap((name) => files.filter((file) => file.name === name)),
    "Copies kept for you": others.filter(({ name }) => COPY.test(name)),
  };
  const rows = Object.entries(groups).flatMap(([heading, group]) =>
    group.length ? [element("tr", {}, element("th", { colSpan: 3 }, heading)), ...group.map(rowOf)] : [],
  );
  for (const link of dialog.querySelectorAll("a[href^='blob:']")) URL.revokeObjectURL(link.href);
  dialog.querySelector("table").replaceChildren(...(await Promise.all(rows)));
  dialog.showModal();
}

function labelOf(name) {
  const { stem, date, time, why = "", extension = "" } = name.match(COPY)?.groups ?? {};
  if (!stem) return element("span", { title: name }, name);
  const reason = element("small", {}, `Kept ${why} on ${date}, at ${time.replace(".", ":")}`);
  return element("span", { title: name }, stem + extension, reason);
}

async function rowOf({ name, path }) {
  const href = await addressToOpen(path);
  const open = href ? element("a", { href, target: "_blank" }, "Open") : "";
  const onclick = () => reportingFailure(async () => download(name, await read(path)));
  const cells = [labelOf(name), open, element("button", { onclick }, "Download")];
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

async function addressToOpen(path) {
  if (path.endsWith(".ipynb")) return `index.html?path=${encodeURIComponent(path)}`;
  if (!path.endsWith(".html")) return null;
  return URL.createObjectURL(new Blob([await read(path)], { type: "text/html" }));
}
