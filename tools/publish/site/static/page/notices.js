// The strip at the foot of the window: what Python is doing, and anything that the reader must know.
import { button, element } from "./elements.js";

const notices = element("div", { role: "alert" });
const [meter, line] = [element("progress", { ariaLabel: "Starting" }), element("span", { role: "status" })];
const stop = button("Stop");
const state = element("p", { className: "state idle" }, meter, line, stop);
document.body.append(element("aside", { id: "course-strip", ariaLabel: "Python and your work" }, notices, state));

/** Put up a notice, in place of the last on its topic. `actions` maps labels to functions. */
export function tell(topic, text, actions = {}) {
  withdraw(topic);
  const buttons = Object.entries({ ...actions, Close: actions.Close }).map(([label, act]) =>
    button(label, () => (withdraw(topic), act?.())),
  );
  notices.append(element("p", { id: `notice-${topic}` }, element("span", {}, text), ...buttons));
}

export const withdraw = (topic) => document.getElementById(`notice-${topic}`)?.remove();

export function watch(python) {
  stop.onclick = () => python.stop();
  python.addEventListener("change", () => {
    const { text = "", fraction } = python.doing ?? {};
    state.classList.toggle("idle", !text);
    if (line.textContent !== text) line.textContent = text;
    Object.assign(meter, { hidden: fraction === undefined, value: fraction ?? 0 });
  });
}
