// The parts of bar.html that the other modules write to.
export const bar = document.getElementById("course-bar");

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export async function until(found) {
  while (!found()) await pause(100);
  return found();
}

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function change(target, property, value) {
  if (target[property] !== value) target[property] = value; // even the same value repaints
}

/** Show one of the bar's buttons. */
export function offer(id, action) {
  const onclick = () => reportingFailure(action);
  Object.assign(bar.querySelector(`#${id}`), { hidden: false, onclick });
}

export async function reportingFailure(action) {
  try {
    await action();
  } catch (error) {
    tell("failure", `That did not work. ${error.message}`);
  }
}

/** Put up a notice, in place of the last on its topic. `actions` maps labels to functions. */
export function tell(topic, text, actions = {}) {
  withdraw(topic);
  const buttons = Object.entries({ ...actions, Close() {} }).map(([label, action]) =>
    element("button", { onclick: () => (withdraw(topic), reportingFailure(action)) }, label),
  );
  bar.querySelector(".notices").append(element("p", { id: `notice-${topic}` }, text, ...buttons));
}

export const withdraw = (topic) => document.getElementById(`notice-${topic}`)?.remove();

/** Reload the page, and put up a notice there. */
export function reloadAndTell(text) {
  sessionStorage.setItem("course-notice", text);
  location.reload();
}

const carried = sessionStorage.getItem("course-notice");
sessionStorage.removeItem("course-notice");
if (carried) tell("reloaded", carried);

// On a phone, the bar is one line until this is pressed.
const menu = bar.querySelector("#menu");
menu.onclick = () => (menu.ariaExpanded = bar.classList.toggle("open"));
bar.querySelector(".actions").addEventListener("click", () => bar.matches(".open") && menu.onclick());

new ResizeObserver(() => {
  document.body.style.setProperty("--course-bar", `${bar.offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(bar);
