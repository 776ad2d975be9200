// The reader's work, in localStorage. Each piece has a key of its own, so that no tab writes over
// another's, and each tab hears of the others' changes.
//
//   LESSON/CELL/code    { source, base }: the reader's code, and the lesson's when they changed it
//   LESSON/CELL/spares  other versions of it, which going back or loading a file has replaced
//   LESSON/CELL/boards  what a notebook would keep in the cell's metadata
//   exercise/1.2/answer, exercise/1.2/result { right, wrong }
//   LESSON/read, place
import { root } from "./facts.js";
import { download } from "./elements.js";
import { tell, withdraw } from "./notices.js";

const PREFIX = `course ${root.pathname} `; // one host may serve several courses
const FORMAT = "courselib progress 1";
const unsaved = new Map(); // what the browser had no room for
const changes = new EventTarget();

const isText = (value) => typeof value === "string";
const SHAPES = {
  code: (value) => isText(value.source) && isText(value.base),
  spares: (value) => Array.isArray(value) && value.every(isText),
  result: (value) => typeof value.right === "boolean" && Number.isInteger(value.wrong),
  answer: isText,
};
const kindOf = (key) => key.split("/").at(-1);
const isSound = (key, record) =>
  Number.isFinite(record?.time) && (record.value === null || (SHAPES[kindOf(key)]?.(record.value ?? 0) ?? true));

function recordOf(key) {
  try {
    const record = unsaved.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key));
    return isSound(key, record) ? record : null;
  } catch {
    return null; // this browser lets a site keep nothing
  }
}

function keys() {
  try {
    const ours = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
    return [...new Set([...ours.map((name) => name.slice(PREFIX.length)), ...unsaved.keys()])];
  } catch {
    return [...unsaved.keys()];
  }
}

export const get = (key) => recordOf(key)?.value ?? null;

export function set(key, value, time = Date.now()) {
  unsaved.set(key, { value, time });
  for (const [name, record] of unsaved) {
    try {
      localStorage.setItem(PREFIX + name, JSON.stringify(record));
      unsaved.delete(name);
    } catch {} // told below
  }
  if (!hasUnsavedWork()) withdraw("unsaved");
  else if (!document.getElementById("notice-unsaved")) {
    const text = "This browser cannot save your work. Its storage may be full. Before you leave this page:";
    tell("unsaved", text, { "Download my progress": downloadProgress });
  }
  changes.dispatchEvent(new Event("any"));
}

let downloaded = 0;
const hasUnsavedWork = () =>
  [...unsaved].some(([key, { time }]) => time > downloaded && !["read", "place"].includes(kindOf(key)));
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());

/** Call `act` now, and whenever another tab or a loaded file changes this key. */
export function follow(key, act) {
  changes.addEventListener(`key ${key}`, () => act(get(key)));
  act(get(key));
}

export const onAnyChange = (act) => changes.addEventListener("any", act);

function announce(key) {
  for (const type of [`key ${key}`, "any"]) changes.dispatchEvent(new Event(type));
}

addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && announce(key.slice(PREFIX.length)));
// A page that the Back button brings back has heard nothing meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && keys().forEach(announce));

export function addSpares(key, ...sources) {
  set(key, [...new Set([...(get(key) ?? []), ...sources])]);
}

export function downloadProgress() {
  const records = Object.fromEntries(keys().map((key) => [key, recordOf(key)]));
  download("course-progress.json", JSON.stringify({ format: FORMAT, records }, null, 1));
  downloaded = Date.now();
}

/** Join a file's work to this browser's. The newer of two wins, but no code or right answer is lost. */
export async function loadProgress(file) {
  const read = await new Response(file).json().catch(() => null);
  if (read?.format !== FORMAT || !read.records) {
    return tell("loaded", `${file.name} is not a file that “Download my progress” made, so nothing has changed.`);
  }
  const records = Object.entries(read.records).filter(([key, record]) => isSound(key, record));
  for (const [key, theirs] of records) {
    join(key, recordOf(key) ?? { value: null, time: -1 }, theirs);
    announce(key);
  }
  tell("loaded", `The work in ${file.name} has joined what was here.`);
}

function join(key, ours, theirs) {
  const [older, newer] = ours.time < theirs.time ? [ours, theirs] : [theirs, ours];
  const [kind, both] = [kindOf(key), [older.value, newer.value].filter(Boolean)];
  if (kind === "spares") return addSpares(key, ...both.flat());
  if (kind === "result" && both.length) {
    return set(key, { right: both.some(({ right }) => right), wrong: Math.max(...both.map(({ wrong }) => wrong)) });
  }
  set(key, newer.value, newer.time);
  if (kind === "code" && older.value && older.value.source !== newer.value?.source) {
    const spares = key.replace(/code$/, "spares");
    addSpares(spares, older.value.source);
    announce(spares);
  }
}
