// One widget's line to Python, shared by all its views. instrument.js follows it in one module.

const PATIENCE = 2500; // milliseconds
const REST = 400;
const SHOWN = "application/vnd.jupyter.widget-view+json";
const STORED = "application/vnd.jupyter.widget-state+json";
const BOARDS = "courselib_boards";

/**
 * Sends one action at a time, and calls each of `views` whenever `phase` changes:
 *   starting  Python has yet to confirm what is shown
 *   idle, busy
 *   waiting   an answer is overdue
 *   asleep    the kernel that held the widget is gone
 */
class Connection {
  phase = "starting";
  views = new Set();
  #model;
  #queue = [];
  #sent = {}; // nothing goes out until `open`
  #timer;

  async open(model) {
    this.#model = model;
    model.on("msg:custom", (answer) => this.#answered(answer));
    const manager = model.widget_manager;
    // anywidget hands over only a part of Jupyter's model. Some hosts have no whole one.
    const whole = await Promise.resolve().then(() => manager.get_model(model.get("_id"))).catch(() => {});
    if (whole && manager.context?.saveState) {
      storeOnSave(whole, manager.context);
      keepInCell(whole, manager.context);
      setTimeout(() => showIfGivenUp(whole, manager.context), PATIENCE);
    }
    if (whole?.comm_live === false) return this.#become("asleep");
    if (whole?.comm) hearDespiteSlowStart(whole);
    manager?.kernel?.statusChanged?.connect((_, status) => {
      if (/restarting|dead/.test(status)) this.#become("asleep");
    });
    this.#queue.unshift({ action: [] }); // no action: it asks what Python holds now
    this.#next();
  }

  /** Of the positions waiting in one `stream`, such as a slider's, only the latest is sent. */
  send(action, stream, onAnswer) {
    if (this.phase === "asleep") return this.#become("asleep");
    if (stream && this.#queue.at(-1)?.stream === stream) this.#queue.pop();
    this.#queue.push({ action, stream, onAnswer });
    if (!this.#sent) this.#next();
    else if (this.phase === "waiting") this.#post([]); // the network may have lost the answer
  }

  #next() {
    this.#sent = this.#queue.shift();
    if (!this.#sent) return this.#become("idle");
    this.#sent.ticket = Math.random(); // another browser tab hears the same answers
    if (this.phase !== "starting") this.#become("busy");
    this.#timer = setTimeout(() => this.#become("waiting"), PATIENCE);
    this.#post(this.#sent.action);
  }

  #post(action) {
    try {
      this.#model.send({ ticket: this.#sent.ticket, action });
      if (this.phase === "waiting") this.#become("waiting");
    } catch {
      this.#become("asleep");
    }
  }

  #answered({ ticket, problem }) {
    if (ticket !== this.#sent?.ticket) return;
    clearTimeout(this.#timer);
    this.#sent.onAnswer?.(problem);
    this.#next();
  }

  #become(phase) {
    if (phase === "asleep") clearTimeout(this.#timer);
    if (this.phase !== "asleep") this.phase = phase;
    for (const refresh of this.views) refresh();
  }
}

/**
 * If this script takes over two seconds to load, anywidget drops all the kernel's messages from
 * then on ("Failed to initialize model"). So listen for them here: Python sends only these two
 * of the widget protocol's kinds.
 */
function hearDespiteSlowStart(whole) {
  whole.comm.on_msg(({ content: { data } }) => {
    if (data.method === "update") whole.set_state(data.state);
    if (data.method === "custom") whole.trigger("msg:custom", data.content);
  });
}

/** The notebook's outputs that show this widget. */
function outputsOf(whole, notebook) {
  return [...(notebook?.cells ?? [])]
    .flatMap(({ outputs }) => Array.from({ length: outputs?.length }, (_, at) => outputs.get(at)))
    .filter((output) => output.data[SHOWN]?.model_id === whole.model_id);
}

/** An output waits two seconds for its widget, and then says "model not found" for good. */
function showIfGivenUp(whole, { model: notebook }) {
  if (!notebook || Object.keys(whole.views ?? {}).length) return;
  const { dirty } = notebook;
  for (const output of outputsOf(whole, notebook)) output.setData({}); // this draws it again
  notebook.dirty = dirty;
}

/**
 * A saved output only names its widget, which Jupyter looks for in the kernel and then in the
 * notebook's metadata. So put this one there for as long as an output shows it.
 */
function storeOnSave(whole, context) {
  const id = whole.model_id;
  let moved = whole.get("_moved") ?? false; // the live site keeps a copy before it loses a move
  function store() {
    const notebook = context.model;
    if (!notebook) return;
    const { [STORED]: stored, ...others } = notebook.getMetadata("widgets") ?? {};
    const { [id]: _old, ...state } = stored?.state ?? {};
    if (outputsOf(whole, notebook).length) {
      const { layout, ...own } = whole.attributes; // the layout is a widget too, and is unused
      state[id] = {
        model_name: own._model_name,
        model_module: own._model_module,
        model_module_version: own._model_module_version,
        state: { ...own, _moved: moved },
      };
    }
    if (Object.keys(state).length) others[STORED] = { version_major: 2, version_minor: 0, state };
    if (Object.keys(others).length) notebook.setMetadata("widgets", others);
    else notebook.deleteMetadata("widgets");
  }
  let timer;
  whole.on("change:_html", () => {
    moved = !whole.get("_kept"); // a board loses nothing when its cell is run again
    if (context.model) context.model.dirty = true;
    // A save that is under way would clear that mark. Storing is slow, so wait for the hand to rest.
    clearTimeout(timer);
    timer = setTimeout(store, REST);
  });
  context.saveState.connect((_, stage) => stage === "started" && store());
}

/** Put a board's layout in the metadata of the cell that made it. See board/memory.py. */
function keepInCell(whole, context) {
  whole.on("change:_kept", () => {
    const { cell: id, board, layout } = whole.get("_kept");
    const cell = [...(context.model?.cells ?? [])].find((one) => one.id === id);
    const { [board]: _old, ...boards } = cell?.getMetadata(BOARDS) ?? {};
    if (layout) boards[board] = layout;
    if (Object.keys(boards).length) cell?.setMetadata(BOARDS, boards);
    else cell?.deleteMetadata(BOARDS);
  });
}
