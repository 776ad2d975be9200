// The open notebook: saved at once, and never written over without a copy.
import { bar, change, reloadAndTell, tell, withdraw } from "./bar.js";
import { about, download, keepCopy, nameOf, read } from "./storage.js";

// Jupyter's own autosave, which app.py turns off here, waits ten times as long as a save takes.
const SAVE_AFTER = 400; // milliseconds
const SHOWN = "application/vnd.jupyter.widget-view+json";
const STORED = "application/vnd.jupyter.widget-state+json";

const asFile = (notebook) => new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
const widgetsIn = ({ outputs = [] }) => outputs.flatMap(({ data }) => data?.[SHOWN]?.model_id ?? []);
export const sourcesOf = ({ cells }) => cells.map(({ source }) => [source].flat().join(""));

/** The widgets whose moves a run of their cells would lose, by id. Those of an earlier site do not say. */
function movedIn({ metadata, cells }) {
  const stored = metadata.widgets?.[STORED]?.state ?? {};
  const moved = cells.flatMap(widgetsIn).filter((id) => stored[id] && stored[id].state._moved !== false);
  return new Map(moved.map((id) => [id, stored[id].state._html]));
}

/** What a reader would miss. Outputs are not part of it, since running the cells brings them back. */
const effortIn = (notebook) =>
  JSON.stringify([sourcesOf(notebook), notebook.cells.map(({ metadata }) => metadata?.courselib_boards), ...movedIn(notebook)]);

export class Work {
  #opened; // the notebook as it was found, until a copy of it has been kept
  #known; // the effort in it when this tab last read or wrote it
  #queue = Promise.resolve();
  #timer;
  #failed = false;
  #leaving = false;

  constructor(context) {
    this.context = context;
    this.#opened = context.model.toJSON();
    this.#known = effortIn(this.#opened);
    // Every save comes this way and waits its turn, those of Jupyter's menu and keys too.
    const write = context.save.bind(context);
    context.save = () => this.#inTurn(() => this.#save(write));
    context.model.stateChanged.connect(() => this.#saveSoon());
    document.addEventListener("visibilitychange", () => context.model.dirty && this.#saveNow());
    addEventListener("focus", () => this.#inTurn(() => this.#noticeOtherTab()));
    this.#saveSoon();
  }

  /** Whether any of the first `count` cells shows a widget that the reader has moved. */
  hasMovedWidget(count) {
    const { metadata, cells } = this.context.model.toJSON();
    return movedIn({ metadata, cells: cells.slice(0, count) }).size > 0;
  }

  /** It comes from the page and not from storage, so it works when saving does not. */
  async download() {
    await this.#saveNow();
    download(nameOf(this.context.path), asFile(this.context.model.toJSON()));
  }

  /** Keep a copy, have `replace` change the stored file, and open what it leaves. */
  async replaceBy(replace, why) {
    await this.context.save();
    const copy = await keepCopy(this.context.path, asFile(this.context.model.toJSON()), why);
    this.#leaving = true;
    try {
      await this.#inTurn(replace);
    } catch (error) {
      this.#leaving = false;
      throw error;
    }
    this.context.model.dirty = false;
    reloadAndTell(`Your earlier work is kept as ${copy}.`);
  }

  #inTurn(task) {
    return (this.#queue = this.#queue.then(task, task));
  }

  #saveSoon() {
    const { dirty } = this.context.model;
    const text = this.#failed ? "NOT SAVED" : dirty ? "Saving…" : "Saved";
    change(bar.querySelector("#saving"), "textContent", text);
    if (dirty && !this.#failed) this.#timer ??= setTimeout(() => this.#saveNow(), SAVE_AFTER);
  }

  async #saveNow() {
    await this.context.save().catch(() => {}); // the reader has been told
    this.#timer = clearTimeout(this.#timer);
    this.#saveSoon();
  }

  async #save(write) {
    if (this.#leaving) return;
    try {
      // A tab with no work of its own, and only a new output, say, gives way to one that has some.
      const isIdle = effortIn(this.context.model.toJSON()) === this.#known;
      if (isIdle && (await this.#noticeOtherTab())) {
        this.context.model.dirty = effortIn(this.context.model.toJSON()) !== this.#known;
        return;
      }
      await this.#keepOtherTabsWork();
      await this.#keepWidgetsAsLeft();
      this.context.lastModifiedCheckMargin = Infinity; // so Jupyter need not ask which to lose
      const saving = write();
      const known = effortIn(this.context.model.toJSON());
      await saving;
      [this.#known, this.#failed] = [known, false];
      withdraw("unsaved");
    } catch (error) {
      this.#failed = true;
      tell("unsaved", "This browser could not save your work. Its storage may be full.", {
        "Download a copy": () => this.download(),
        "Try again": () => this.#saveNow(),
      });
      throw error;
    } finally {
      this.#saveSoon();
    }
  }

  /** The stored file, if it has work in it that this tab has not seen. */
  async #changedElsewhere() {
    const { path, contentsModel } = this.context;
    const stored = await about(path);
    if (!stored || stored.last_modified === contentsModel.last_modified) return null;
    const file = await read(path);
    return effortIn(JSON.parse(await file.text())) === this.#known ? null : file;
  }

  async #noticeOtherTab() {
    if (!(await this.#changedElsewhere())) return false;
    tell("other-tab", "This notebook has been changed or deleted in another tab.", {
      "Show it as it is now": () => location.reload(),
    });
    return true;
  }

  async #keepOtherTabsWork() {
    const theirs = await this.#changedElsewhere();
    if (!theirs) return;
    const copy = await keepCopy(this.context.path, theirs, "from another tab");
    tell("other-tab", `This notebook was changed in another tab too. That version is kept as ${copy}.`);
  }

  async #keepWidgetsAsLeft() {
    const left = this.#opened ? [...movedIn(this.#opened).keys()] : [];
    const shown = left.length ? this.context.model.toJSON().cells.flatMap(widgetsIn) : [];
    if (left.every((id) => shown.includes(id))) return;
    const copy = await keepCopy(this.context.path, asFile(this.#opened), "before a widget started anew");
    this.#opened = null;
    tell("left", `A widget has started anew. The notebook as you left it is kept as ${copy}.`);
  }
}
