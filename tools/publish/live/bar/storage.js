// The reader's files, which JupyterLite keeps in the browser over those that the site brings.
import { element } from "./bar.js";

export const contents = () => jupyterapp.serviceManager.contents;
export const nameOf = (path) => path.split("/").at(-1);

/** A file's name, date and size, or null if there is none. */
export const about = (path) => contents().get(path, { content: false }).catch(() => null);

/** Unlike `contents.get`, this asks nothing of the site for a file that the browser holds. */
export async function read(path) {
  const address = await contents().getDownloadUrl(path);
  const response = await fetch(address);
  const content = await response.blob();
  URL.revokeObjectURL(address);
  if (!response.ok) throw new Error(`${path} could not be read.`);
  return content;
}

export async function write(path, blob) {
  if (path.endsWith(".ipynb")) {
    const content = await new Response(blob).json().catch(() => null);
    if (!content?.cells) throw new Error(`${path} is not a notebook, or is damaged.`);
    return contents().save(path, { type: "notebook", format: "json", content });
  }
  const encoded = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    Object.assign(reader, { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(blob);
  });
  const content = encoded.split(",")[1] ?? "";
  return contents().save(path, { type: "file", format: "base64", content });
}

/** A copy's name, in parts. Those of the first releases give no reason. */
export const COPY = /^(?<stem>.+) (?<date>\d{4}-\d\d-\d\d) (?<time>\d\d\.\d\d)(?: (?<why>[a-z][a-z ]*))?(?: \(\d+\))?(?<extension>\.[^.]*)?$/;

/** Store `blob` beside `path`, as "04_mdl 2027-03-01 14.05 before starting afresh.ipynb". */
export async function keepCopy(path, blob, why) {
  const [, stem, extension = ""] = path.match(/^(.+?)(\.[^./]*)?$/);
  const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
  const time = local.toISOString().slice(0, 16).replace("T", " ").replace(":", ".");
  let copy = `${stem} ${time} ${why}${extension}`;
  for (let n = 2; await about(copy); n++) copy = `${stem} ${time} ${why} (${n})${extension}`;
  await write(copy, blob);
  return `“${nameOf(copy)}”, under My files`;
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
