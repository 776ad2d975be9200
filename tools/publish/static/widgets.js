// Shows a running lesson's widgets, in the frame that live.js lays over a slide.
//
// Jupyter's own widget manager gives a widget two seconds to arrive, and then says "model not
// found" for good. A busy machine takes longer. So this asks the kernel for each widget, and draws
// it when the answer comes, with no deadline.

const { baseUrl, kernelId } = JSON.parse(document.querySelector("#jupyter-config-data").text);
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const session = newId();
const models = new Map();
let socket;

/** While the line is down, this is dropped: a widget asks again for an answer that is overdue. */
function post(comm_id, data) {
  if (socket.readyState !== WebSocket.OPEN) return;
  const date = new Date().toISOString();
  const header = { msg_id: newId(), msg_type: "comm_msg", session, username: "", date, version: "5.3" };
  const content = { comm_id, data };
  socket.send(JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }));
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

import("./anywidget.js").then(({ Model, draw }) => {
  for (const place of document.querySelectorAll(".live")) {
    const model = Object.assign(new Model((data) => post(place.dataset.model, data)), { place });
    model.on("change:_esm", () => draw(model, place).then(() => keepFitted(model), fail));
    models.set(place.dataset.model, model);
  }
  connect();
}, fail);
document.body.dataset.started = true;
