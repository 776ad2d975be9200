// A published deck's widgets, in the frame that live.js lays over a slide.
import { WIDGET, draw } from "../anywidget.js";
import { Python } from "./python.js";

const cells = JSON.parse(document.getElementById("cells").text);
const python = new Python();
const fail = (why) => (document.body.dataset.stopped = why); // live.js puts the picture back
python.addEventListener("ended", () => fail("Python has ended."));
document.body.dataset.started = true;

for (const place of document.querySelectorAll(".live")) {
  const at = cells.findIndex(({ id }) => id === place.dataset.cell);
  const show = (id, { data }) => {
    const model = id === place.dataset.cell && python.models.get(data?.[WIDGET]?.model_id);
    if (model) draw(model, place).then(() => keepFitted(Object.assign(model, { place })), fail);
  };
  python.run(() => ({ cells, at }), show).then(({ status }) => status === "ok" || fail(status));
}
