// Stands in for pyodide.mjs in the kernel's worker. It starts the real one, and gives it the
// packages of packages.json, the early ones at once and the rest when first imported (see on_demand.py).
const here = (path) => new URL(path, import.meta.url).href;
const isPack = (url) => url.endsWith(".pack"); // see packs.py
const INTERPRETER_SIZE = 9.5e6; // roughly, for the meter
const tellPage = (news) => globalThis.postMessage?.({ course: news });

async function get(url, options) {
  const response = await fetch(here(url), options);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response;
}

// An import cannot await, and a worker may block.
function getNow(url, name) {
  const request = new XMLHttpRequest();
  request.open("GET", here(url), false);
  request.responseType = "arraybuffer";
  tellPage({ fetching: name });
  try {
    request.send();
  } finally {
    tellPage({ fetching: null });
  }
  if (request.status !== 200) throw new Error(`${here(url)} answered ${request.status}`);
  return request.response;
}

// A private window's cache has no room for Python itself, so a second page would download it again.
async function getInterpreter(url) {
  const store = await globalThis.caches?.open(`course ${here(".")}`).catch(() => null);
  const kept = await store?.match(url);
  if (kept) return kept;
  const response = await get(url);
  for (const old of (await store?.keys()) ?? []) store.delete(old);
  store?.put(url, response.clone()).catch(() => {});
  return response;
}

// Pyodide has no option for this, and would wait for ever if its own download of it failed.
function supplyInterpreter(address, response) {
  const usual = globalThis.fetch;
  globalThis.fetch = (url, options) => {
    if (String(url) !== address) return usual(url, options);
    globalThis.fetch = usual;
    return response;
  };
}

/** Each of `packages` has a size, and a url or a response. */
async function fetchEarly(packages) {
  const total = packages.reduce((sum, { size }) => sum + size, 0);
  let arrived = 0;
  const percent = () => Math.min(100, 5 * Math.floor((20 * arrived) / total)); // each step repaints the page
  const fetchOne = async ({ url, response }) => {
    const counter = new TransformStream({
      transform(chunk, stream) {
        const before = percent();
        arrived += chunk.length;
        if (percent() > before) tellPage({ downloaded: percent() / 100 });
        stream.enqueue(chunk);
      },
    });
    let body = (await (response ?? get(url))).body.pipeThrough(counter);
    if (isPack(url)) body = body.pipeThrough(new DecompressionStream("gzip"));
    return [url, await new Response(body).arrayBuffer()];
  };
  return new Map(await Promise.all(packages.map(fetchOne)));
}

// Pyodide's own unpackArchive runs in Python, and makes the reader wait a tenth longer.
// In a tar, each file is a header of 512 bytes and then its content, padded to the next 512.
function untar({ FS }, tar, folder) {
  const decoder = new TextDecoder();
  let made;
  for (let at = 0; tar[at]; ) {
    const field = (from, to) => decoder.decode(tar.subarray(at + from, Math.min(at + to, tar.indexOf(0, at + from))));
    const path = [folder, field(345, 500), field(0, 100)].filter(Boolean).join("/");
    const size = parseInt(field(124, 136), 8);
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (parent !== made) FS.mkdirTree((made = parent));
    FS.writeFile(path, tar.subarray(at + 512, at + 512 + size), { canOwn: true });
    at += 512 * (1 + Math.ceil(size / 512));
  }
}

async function start({ packages: _, ...options }) {
  const listing = await (await get("packages.json", { cache: "no-cache" })).json();
  const indexURL = listing.cdn ?? options.indexURL;
  const lock = await (await get(`${listing.cdn ?? "./"}pyodide-lock.json`)).json();
  for (const [name, ours] of Object.entries(listing.packages)) {
    const theirs = lock.packages[name];
    if (!ours.url) Object.assign(ours, { url: listing.cdn + theirs.file_name, sha256: theirs.sha256 });
  }
  const real = await import(`${listing.cdn ?? "./"}pyodide.mjs`);
  const address = here(`${listing.cdn ?? "./"}pyodide.asm.wasm`);
  const response = getInterpreter(listing.cdn ? address : `${address}?${real.version}`);
  const interpreter = { url: address, size: INTERPRETER_SIZE, response: response.then((one) => one.clone()) };
  supplyInterpreter(address, response);
  const [pyodide, fetched, finder] = await Promise.all([
    real.loadPyodide({ ...options, indexURL }),
    fetchEarly([interpreter, ...listing.early.map((name) => listing.packages[name])]),
    get("on_demand.py").then((response) => response.text()),
  ]);
  fetched.delete(address);
  const download = (name) => {
    const { url } = listing.packages[name];
    const wheel = fetched.get(url) ?? getNow(url, name);
    fetched.delete(url);
    return new Uint8Array(wheel);
  };
  // Otherwise the kernel, which scans each cell for imports, would have Pyodide fetch them too.
  // It knows them by its lock file's spelling, such as Pillow.
  for (const name in listing.packages) {
    pyodide.loadedPackages[lock.packages[name]?.name ?? name] = "default channel";
  }
  const globals = pyodide.toPy({ __name__: "on_demand" });
  pyodide.runPython(finder, { globals, filename: "on_demand.py" });
  const wheels = [];
  for (const name of listing.early) {
    if (isPack(listing.packages[name].url)) untar(pyodide, download(name), globals.get("FOLDER"));
    else wheels.push(name);
  }
  globals.get("install")(pyodide.toPy(listing.packages), wheels, download);
  globalThis.addEventListener?.("message", ({ data }) => {
    if (data.copy) copyIn(pyodide, data.copy);
    if (data.collect) copyOut(pyodide);
  });
  watchForCrash(pyodide);
  return pyodide;
}

// After a fatal error Pyodide refuses every call, and JupyterLite waits for its answer for good.
function watchForCrash(pyodide) {
  const timer = setInterval(() => {
    try {
      pyodide.toPy(null);
    } catch {
      clearInterval(timer);
      tellPage({ crashed: true });
    }
  }, 1000);
}

// Where the browser lets Python see none of the reader's files, bar/copies.js exchanges them.
const HOME = "/home/pyodide";
const shared = new Map(); // when each file was last changed, as the page has it

export function copyIn({ FS, PATH }, { path, content }) {
  const file = `${HOME}/${path}`;
  FS.mkdirTree(PATH.dirname(file));
  FS.writeFile(file, content);
  shared.set(path, Number(FS.stat(file).mtime));
}

export function copyOut({ FS }) {
  for (const path of FS.readdir(HOME)) {
    const { mode, mtime } = FS.lstat(`${HOME}/${path}`);
    if (!FS.isFile(mode) || shared.get(path) === Number(mtime)) continue;
    shared.set(path, Number(mtime));
    postMessage({ copy: { path, content: FS.readFile(`${HOME}/${path}`) } });
  }
}

export async function loadPyodide(options) {
  try {
    return await start(options);
  } catch (error) {
    tellPage({ failure: error.message });
    throw error;
  }
}
