// The course's bar above JupyterLite: what Python is doing, and where the reader's work is kept.
// A link from a lesson's page ends in &run=CELL, and runs the lesson as far as that cell.
import { bar, offer, tell, until } from "./bar.js";
import { shareCopies } from "./copies.js";
import { watchEdition } from "./edition.js";
import { offerFiles } from "./files.js";
import { runDownTo, watchPython } from "./python.js";
import { tellOfRelease } from "./release.js";
import { Work } from "./work.js";

const address = new URL(location);
const target = address.searchParams.get("run");
address.searchParams.delete("run"); // so that a reload runs nothing
if (target) history.replaceState(history.state, "", address);

function notebook() {
  const panel = window.jupyterapp?.shell.currentWidget;
  return panel?.sessionContext && panel.content.widgets ? panel : null;
}

// Before it shows the widgets that a notebook stores, Jupyter asks the kernel for live ones, and
// JupyterLite never answers. A kernel here is no older than its page, so it has none to add.
async function letStoredWidgetsShow() {
  const kernel = await until(() => notebook()?.sessionContext.session?.kernel);
  const none = { content: { status: "ok", comms: {} } };
  Object.getPrototypeOf(kernel).requestCommInfo = async () => none;
}

/** Running a cell starts any widget but a board anew, so a link alone never runs one that has been moved. */
function follow(panel, work) {
  const cells = panel.content.widgets;
  const last = cells.findIndex(({ model }) => model.id === target); // a saved copy may have lost it
  if (!work.hasMovedWidget(last + 1)) return runDownTo(panel, cells[last]);
  runDownTo(panel, cells[last], { run: false });
  tell("left", "Your widgets are as you left them. Running their cells starts them anew, and keeps a copy.", {
    "Run the cells down to here": () => runDownTo(panel, cells[last]),
  });
}

letStoredWidgetsShow();
// Jupyter's other pages, such as the list of files, keep Jupyter's own ways.
if (document.body.dataset.notebook === "notebooks") {
  watchPython(notebook);
  const panel = await until(notebook);
  await Promise.all([panel.context.ready, panel.revealed]);
  const isStarted = Boolean(panel.context.model.getMetadata("course_edition"));
  const work = new Work(panel.context);
  offer("run-all", () => jupyterapp.commands.execute("notebook:run-all-cells"));
  offer("keep", () => work.download());
  offerFiles(work);
  watchEdition(work);
  tellOfRelease(bar.dataset.release, tell, () => isStarted);
  if (!navigator.serviceWorker) shareCopies(panel.sessionContext);
  if (target) follow(panel, work);
}
