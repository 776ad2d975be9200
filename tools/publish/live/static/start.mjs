// Stands in for pyodide.mjs in the kernel's worker. It starts the real one, and gives it the
// packages of packages.json, the early ones at once and the rest when first imported (see on_demand.py).
const here = (path) => new URL(path, import.meta.url).href;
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

async function fetchEarly(packages) {
  const total = packages.reduce((sum, { size }) => sum + size, 0);
  let arrived = 0;
  const fetchOne = async ({ url }) => {
    const counter = new TransformStream({
      transform(chunk, stream) {
        tellPage({ downloaded: (arrived += chunk.length) / total });
        stream.enqueue(chunk);
      },
    });
    return [url, await new Response((await get(url)).body.pipeThrough(counter)).arrayBuffer()];
  };
  return new Map(await Promise.all(packages.map(fetchOne)));
}

async function start({ packages: _, ...options }) {
  const listing = await (await get("packages.json", { cache: "no-cache" })).json();
  const indexURL = listing.cdn ?? options.indexURL;
  const [pyodide, fetched, finder] = await Promise.all([
    import(`${listing.cdn ?? "./"}pyodide.mjs`).then((real) =>
      real.loadPyodide({ ...options, indexURL }),
    ),
    fetchEarly(listing.early.map((name) => listing.packages[name])),
    get("on_demand.py").then((response) => response.text()),
  ]);
  const download = (name) => {
    const { url } = listing.packages[name];
    const wheel = fetched.get(url) ?? getNow(url, name);
    fetched.delete(url);
    return new Uint8Array(wheel);
  };
  // Otherwise the kernel, which scans each cell for imports, would have Pyodide fetch them too.
  for (const name in listing.packages) pyodide.loadedPackages[name] = "default channel";
  const globals = pyodide.toPy({ __name__: "on_demand" });
  pyodide.runPython(finder, { globals, filename: "on_demand.py" });
  globals.get("install")(pyodide.toPy(listing), download);
  globalThis.addEventListener?.("message", ({ data }) => data.copy && copyIn(pyodide, data.copy));
  return pyodide;
}

// Where the browser lets Python see none of the reader's files, copies.js sends them.
function copyIn({ FS, PATH }, { path, content }) {
  const target = `/home/pyodide/${path}`;
  FS.mkdirTree(PATH.dirname(target));
  FS.writeFile(target, content);
}

export async function loadPyodide(options) {
  try {
    return await start(options);
  } catch (error) {
    tellPage({ failure: error.message });
    throw error;
  }
}
