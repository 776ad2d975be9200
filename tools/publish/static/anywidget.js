// Hosts a widget without Jupyter's front end: in a lecture, in a published deck and in a lesson's page.
// The messages are those of ipywidgets' protocol, and a Model is what anywidget's specification of a
// front-end module asks of its host.

export const WIDGET = "application/vnd.jupyter.widget-view+json";

export class Model {
  #state = {};
  #unsaved = {};
  #listeners = [];

  /** `post` takes a message to Python. */
  constructor(post) {
    this.post = post;
  }

  get(name) {
    return this.#state[name];
  }

  set(name, value) {
    this.#unsaved[name] = value;
    this.#update({ [name]: value });
  }

  save_changes() {
    this.post({ method: "update", state: this.#unsaved, buffer_paths: [] });
    this.#unsaved = {};
  }

  send(content) {
    this.post({ method: "custom", content });
  }

  on(event, call) {
    this.#listeners.push({ event, call });
  }

  off(event, call) {
    const meant = (one) => (!event || one.event === event) && (!call || one.call === call);
    this.#listeners = this.#listeners.filter((one) => !meant(one));
  }

  receive({ method, state, content }) {
    if (method === "custom") this.#emit("msg:custom", content, []);
    if (method === "update") this.#update(state);
  }

  #update(state) {
    const changed = Object.keys(state).filter((name) => state[name] !== this.#state[name]);
    Object.assign(this.#state, state);
    for (const name of changed) this.#emit(`change:${name}`);
  }

  #emit(event, ...values) {
    for (const one of this.#listeners) if (one.event === event) one.call(...values);
  }
}

const modules = new Map(); // by their source, which all the course's widgets share

function load(model) {
  const [source, css] = [model.get("_esm"), model.get("_css") ?? ""];
  if (!modules.has(source)) {
    // First, so that the host's own style sheet has the last word.
    document.head.prepend(Object.assign(document.createElement("style"), { textContent: css }));
    modules.set(source, import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))));
  }
  return modules.get(source);
}

/** Draw the widget in `el`. Returns a function that ends it. */
export async function draw(model, el) {
  const { default: made } = await load(model);
  const widget = typeof made === "function" ? await made() : made;
  const life = new AbortController();
  await widget.initialize?.({ model, signal: life.signal });
  const cleanUp = await widget.render({ model, el, signal: life.signal });
  return () => (life.abort(), cleanUp?.());
}
