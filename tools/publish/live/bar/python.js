// What Python is doing, and what a reader can do when it fails them.
import { bar, change, pause, tell, until, withdraw } from "./bar.js";

const LONG = 5; // seconds, after which a running cell's time is shown
const TOO_LONG = 60; // seconds, after which the reader is told how to stop it
const [meter, line, seconds] = bar.querySelectorAll(".state > *");
// start.mjs reports these from inside the kernel's worker.
const FRESH = { downloaded: 0, fetching: null, failure: null, crashed: false };
const now = { ...FRESH, ran: null };
const executed = new Set(); // the code that this Python has run
let since = Date.now();
export let worker;

// JupyterLite keeps its kernel's worker to itself.
window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    worker = this;
    Object.assign(now, FRESH);
    executed.clear();
    this.addEventListener("message", ({ data }) => Object.assign(now, data?.course));
  }
};

const statusOf = (panel) => panel?.sessionContext.session?.kernel?.status;
const codeCells = (panel) => panel.content.widgets.filter(({ model }) => model.type === "code");
const sourceOf = (cell) => cell.model.sharedModel.source;

/** What to say, and how full the meter is while there is something to wait for. */
function state(panel) {
  const [status, meanwhile] = [statusOf(panel), "Read on meanwhile."];
  if (now.failure) return [`Python did not load. Check the connection and reload. ${now.failure}`];
  if (now.crashed) return ["Python has crashed."];
  if (!panel) return ["Opening…", 0.05];
  if (now.fetching) return [`Downloading ${now.fetching}…`, now.ran ?? 0.5];
  const started = status === "idle" || status === "busy";
  if (started && now.ran !== null) return [`Running the cells. ${meanwhile}`, now.ran];
  if (status === "idle" && !executed.size) return ["Ready. Run the cells from the top, with Shift + Enter."];
  if (status === "idle") return ["Ready. Shift + Enter runs a cell."];
  if (status === "busy") return ["Running…"];
  if (!panel.sessionContext.session && panel.sessionContext.isReady) return [""];
  const stage = now.downloaded < 1 ? "Downloading" : "Starting";
  return [`${stage} Python. ${meanwhile}`, 0.1 + 0.6 * now.downloaded];
}

// Seconds tick rather than something spinning, which would take processor time from Python.
function draw(panel) {
  const [text, fraction] = state(panel);
  const waiting = fraction !== undefined;
  if (!waiting && text !== "Running…") since = Date.now();
  const elapsed = Math.round((Date.now() - since) / 1000);
  change(line, "textContent", text);
  change(meter, "hidden", !waiting);
  change(meter, "value", fraction ?? 0);
  change(seconds, "textContent", waiting || elapsed >= LONG ? `${elapsed} s` : "");
  bar.classList.toggle("failed", Boolean(now.failure || now.crashed));
}

export async function watchPython(notebook) {
  draw(notebook());
  setInterval(() => draw(notebook()), 500);
  const panel = await until(notebook);
  const offerRestart = (why) =>
    tell("stuck", `${why} Restarting keeps the notebook, and you then run its cells again.`, {
      "Restart Python": () => panel.sessionContext.restartKernel(),
    });
  let latest, overdue;
  panel.sessionContext.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "execute_input") {
      executed.add((latest = content.code));
      ["above", "stopped"].forEach(withdraw);
      overdue = setTimeout(offerRestart, 1000 * TOO_LONG, "This cell is taking long, and may never end.");
    } else if (content.execution_state === "idle") {
      clearTimeout(overdue);
      withdraw("stuck");
    } else if (content.ename?.includes("NameError")) offerThoseAbove(panel, latest);
  });
  jupyterapp.commands.commandExecuted.connect((_, { id }) => {
    if (!id.includes("interrupt") || statusOf(panel) !== "busy") return;
    clearTimeout(overdue);
    withdraw("stuck");
    panel.sessionContext.restartKernel(); // in a browser, nothing less stops a running cell
    tell("stopped", "Stopped. The notebook is kept, but Python is new, so run its cells again.");
  });
  for (;;) {
    await until(() => now.crashed);
    clearTimeout(overdue);
    offerRestart("Python has crashed.");
    await until(() => !now.crashed);
  }
}

function offerThoseAbove(panel, failed) {
  const cells = codeCells(panel);
  const at = cells.findIndex((cell) => sourceOf(cell) === failed);
  const pending = (cell) => sourceOf(cell).trim() && !executed.has(sourceOf(cell));
  if (at < 0 || !cells.slice(0, at).some(pending)) return;
  tell("above", "This cell may need the ones above it. Their outputs are stored, but they have not been run.", {
    "Run the cells down to it": () => runDownTo(panel, cells[at]),
  });
}

/** Keep `last` in view, and run the cells down to it. */
export async function runDownTo(panel, last, { run = true } = {}) {
  const cells = codeCells(panel).slice(0, codeCells(panel).indexOf(last) + 1);
  let stay = cells.length < 2; // with the title, or wherever the reader has gone since
  for (const name of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(name, () => (stay = true), { once: true, capture: true });
  }
  const show = (cell) => {
    if (stay) return;
    panel.content.activeCellIndex = panel.content.widgets.indexOf(cell);
    cell.node.scrollIntoView({ block: "center" });
  };
  const keepInView = setInterval(() => show(last), 500); // the cells above change in height
  if (run) now.ran = 0.7;
  await until(() => statusOf(panel) === "idle");
  // One at a time, so that the stored outputs further down stay there to be read.
  try {
    for (const [done, cell] of run ? cells.entries() : []) {
      now.ran = 0.7 + (0.3 * done) / cells.length;
      const reply = await cell.constructor.execute(cell, panel.sessionContext);
      if (reply?.content.status === "error") {
        clearInterval(keepInView);
        return show(cell);
      }
    }
  } finally {
    now.ran = null;
    pause(2000).then(() => clearInterval(keepInView));
  }
}
