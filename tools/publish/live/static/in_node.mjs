// Run a Python program in the browser's Python, without a browser.
// Usage: node in_node.mjs RUNTIME [NAME=FOLDER...] < PROGRAM, which sees FOLDER as /NAME.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";

const [runtime, ...mounts] = process.argv.slice(2);
const program = await text(process.stdin);
const read = (url) => readFileSync(fileURLToPath(url));

globalThis.fetch = async (url) => new Response(read(url));
globalThis.XMLHttpRequest = class {
  status = 200;
  open(method, url) { this.response = read(url); }
  send() {}
};

const { loadPyodide } = await import(pathToFileURL(`${runtime}/start.mjs`));
const pyodide = await loadPyodide({ indexURL: runtime });
for (const mount of mounts) {
  const [, name, folder] = mount.match(/(\w+)=(.*)/);
  pyodide.mountNodeFS(`/${name}`, folder);
}
try {
  await pyodide.runPythonAsync(program);
} catch (error) {
  // Once the kernel has taken over sys.stderr, the error comes without its message.
  const last = "import sys, traceback; ''.join(traceback.format_exception(sys.last_exc))";
  console.error(error.message || pyodide.runPython(last));
  process.exit(1);
}
process.exit(0);
