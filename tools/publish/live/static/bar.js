// The course's bar above JupyterLite: what Python is doing, and where the reader's work is kept.
// A link from a lesson's page ends in &run=CELL, and runs the lesson as far as that cell.
const address = new URL(location);
const target = address.searchParams.get("run");
if (target) {
  address.searchParams.delete("run"); // so that a reload runs nothing
  history.replaceState(history.state, "", address);
}

document.body.insertAdjacentHTML(
  "afterbegin",
  `<aside id="course-bar" aria-label="The course">
    <p class="state">
      <progress hidden aria-label="Starting"></progress>
      <span role="status"></span> <span class="seconds"></span>
    </p>
    <p class="actions">
      <button id="run-all" hidden>Run all</button>
      <button id="keep" hidden>Download a copy</button>
      <a href="../tree/index.html" target="_blank">Upload files</a>
      <a href="../../index.html">Course</a>
    </p>
    <p class="storage">Your work is saved in this browser only, and clearing its data deletes it.
      To keep a notebook or hand it in, download a copy.</p>
  </aside>`,
);
const bar = document.getElementById("course-bar");
const [meter, line, seconds] = bar.querySelectorAll(".state > *");
const now = { downloaded: 0, fetching: null, failure: null, ran: null, since: Date.now() };
let worker;

function notebook() {
  const panel = window.jupyterapp?.shell.currentWidget;
  return panel?.sessionContext && panel.content.widgets ? panel : null;
}

const kernelStatus = () => notebook()?.sessionContext.session?.kernel?.status;

// What to say, and how full the meter is while there is something to wait for.
function state() {
  const meanwhile = "Read on meanwhile.";
  if (location.protocol === "file:") {
    return ["This cannot run from a disk. Serve it: python -m http.server -d build/site"];
  }
  if (now.failure) return [`Python did not load. Check the connection and reload. ${now.failure}`];
  if (!notebook()) return address.pathname.includes("/notebooks/") ? ["Opening…", 0.05] : [""];
  if (now.fetching) return [`Downloading ${now.fetching}…`, now.ran ?? 0.5];
  const started = ["idle", "busy"].includes(kernelStatus());
  if (started && now.ran !== null) return [`Running the cells. ${meanwhile}`, now.ran];
  if (kernelStatus() === "idle") return ["Ready. Shift + Enter runs a cell."];
  if (kernelStatus() === "busy") return ["Running…"];
  if (!notebook().sessionContext.session && notebook().sessionContext.isReady) return [""];
  const stage = now.downloaded < 1 ? "Downloading" : "Starting";
  return [`${stage} Python. ${meanwhile}`, 0.1 + 0.6 * now.downloaded];
}

function change(element, property, value) {
  if (element[property] !== value) element[property] = value; // even the same value repaints
}

// Seconds tick rather than something spinning, which would take processor time from Python.
function draw() {
  const [text, fraction] = state();
  const waiting = fraction !== undefined;
  if (!waiting) now.since = Date.now();
  change(line, "textContent", text);
  change(meter, "hidden", !waiting);
  change(meter, "value", fraction ?? 0);
  change(seconds, "textContent", waiting ? `${Math.round((Date.now() - now.since) / 1000)} s` : "");
  bar.classList.toggle("failed", Boolean(now.failure));
}

// JupyterLite keeps its kernel's worker to itself, and start.mjs reports from inside it.
window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    worker = this;
    Object.assign(now, { downloaded: 0, fetching: null, failure: null });
    this.addEventListener("message", ({ data }) => Object.assign(now, data?.course));
  }
};

async function until(found) {
  while (!found()) await new Promise((resolve) => setTimeout(resolve, 100));
  return found();
}

async function runUpTo(panel, id) {
  const cells = panel.content.widgets.filter(({ model }) => model.type === "code");
  const last = cells.findIndex(({ model }) => model.id === id); // a saved copy may have lost it
  let stay = last < 1; // with the title, or wherever the reader has gone since
  for (const name of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(name, () => (stay = true), { once: true, capture: true });
  }
  const show = (cell) => {
    if (stay) return;
    panel.content.activeCellIndex = panel.content.widgets.indexOf(cell);
    cell.node.scrollIntoView({ block: "center" });
  };
  const keepInView = setInterval(() => show(cells[last]), 500); // the cells above change in height
  now.ran = 0.7;
  await until(() => kernelStatus() === "idle");
  try {
    // One at a time, so that the stored outputs further down stay there to be read.
    for (const [done, cell] of cells.slice(0, last + 1).entries()) {
      now.ran = 0.7 + (0.3 * done) / (last + 1);
      const reply = await cell.constructor.execute(cell, panel.sessionContext);
      if (reply?.content.status === "error") {
        clearInterval(keepInView);
        return show(cell);
      }
    }
  } finally {
    now.ran = null;
    setTimeout(() => clearInterval(keepInView), 2000);
  }
}

// Before it shows the widgets that a notebook stores, Jupyter asks the kernel for live ones, and
// JupyterLite never answers. A kernel here is no older than its page, so it has none to add.
async function letStoredWidgetsShow({ sessionContext }) {
  const kernel = await until(() => sessionContext.session?.kernel);
  const none = { content: { status: "ok", comms: {} } };
  Object.getPrototypeOf(kernel).requestCommInfo = async () => none;
}

async function follow() {
  const panel = await until(notebook);
  letStoredWidgetsShow(panel);
  await Promise.all([panel.context.ready, panel.revealed]);
  const offer = (id, onclick) => Object.assign(bar.querySelector(id), { hidden: false, onclick });
  offer("#run-all", () => jupyterapp.commands.execute("notebook:run-all-cells"));
  offer("#keep", async () => {
    await notebook()?.context.save(); // what is downloaded is what was last saved
    await notebook()?.context.download();
  });
  if (!navigator.serviceWorker) supplyCopies(panel.sessionContext, () => worker);
  if (target) await runUpTo(panel, target);
}

new ResizeObserver(() => {
  document.body.style.setProperty("--course-bar", `${bar.offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(bar);
draw();
setInterval(draw, 500);
follow();
