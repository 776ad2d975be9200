// Shows a running lesson's widgets, in the frame that live.js lays over a slide.
//
// Jupyter's own widget manager gives a widget two seconds to arrive, and then says "model not
// found" for good. A busy machine takes longer. So this asks the kernel for each widget, and draws
// it when the answer comes, with no deadline. The messages are those of ipywidgets' protocol, and
// a Model is what anywidget's specification of a front-end module asks of its host.

const { baseUrl, kernelId } = JSON.parse(document.querySelector("#jupyter-config-data").text);
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const session = newId();
const models = new Map();
let socket;

class Model {
  #state = {};
  #unsaved = {};
  #listeners = [];

  constructor(place) {
    this.place = place;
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

  /** While the line is down, this is dropped: a widget asks again for an answer that is overdue. */
  post(data) {
    if (socket.readyState !== WebSocket.OPEN) return;
    const date = new Date().toISOString();
    const header = { msg_id: newId(), msg_type: "comm_msg", session, username: "", date, version: "5.3" };
    const content = { comm_id: this.place.dataset.model, data };
    socket.send(JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }));
  }

  receive({ method, state, content }) {
    if (method === "custom") this.#emit("msg:custom", content, []);
    if (method !== "update") return;
    this.#update(state);
    if (state._esm) this.drawn ??= draw(this).catch(fail);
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

async function draw(model) {
  const style = Object.assign(document.createElement("style"), { textContent: model.get("_css") });
  document.head.prepend(style); // widgets.css has the last word
  const code = URL.createObjectURL(new Blob([model.get("_esm")], { type: "text/javascript" }));
  const { default: made } = await import(code);
  const widget = typeof made === "function" ? await made() : made;
  const { signal } = new AbortController(); // a widget lasts as long as this page
  await widget.initialize?.({ model, signal });
  await widget.render({ model, signal, el: model.place });
  keepFitted(model);
}

/** live.js puts the picture back, with a line that says so. */
function fail(error) {
  document.body.dataset.stopped = error;
}

function connect() {
  const address = new URL(`${baseUrl}api/kernels/${kernelId}/channels?session_id=${session}`, location);
  socket = new WebSocket(address.href.replace(/^http/, "ws"));
  socket.onopen = () => models.forEach((model) => model.post({ method: "request_state" }));
  socket.onclose = () => document.body.dataset.stopped || setTimeout(connect, 1000); // a laptop slept
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") return; // no widget of the course sends binary data
    const { header, content } = JSON.parse(data);
    if (header.msg_type === "comm_msg") models.get(content.comm_id)?.receive(content.data);
    if (/restarting|dead/.test(content.execution_state)) fail("The kernel has died.");
  };
}

for (const place of document.querySelectorAll(".live")) models.set(place.dataset.model, new Model(place));
connect();
document.body.dataset.started = true;
