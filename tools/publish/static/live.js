// In a lecture, Voilà runs the lesson in a frame, which is laid over each widget's still picture.
// So the deck waits for no kernel, and outlives the server.

const WIDGETS = document.currentScript.dataset.widgets;
const ADVICE = {
  starting: "A picture, while the lesson runs. It will turn live by itself.",
  stopped: "A picture: Python has stopped. The notes give the result. Reload to try again.",
  gone: "A picture: the server has stopped. The notes give the result. Run make lecture to go live.",
};
const CLICKER = ["PageDown", "PageUp", "b", "B", "."];
const UNLESS_TABBING = [" ", "ArrowLeft", "ArrowRight", "f", "s", "o"];

// The speaker's previews keep the pictures, so that they start no kernels of their own.
if (document.querySelector(".widget") && !location.search.includes("receiver")) {
  addEventListener("ready", goLive, { once: true });
}

function goLive() {
  const frame = Object.assign(document.createElement("iframe"), { src: WIDGETS, title: "Widget" });
  Reveal.getSlidesElement().append(frame);
  let trouble;

  function show() {
    const place = Reveal.getCurrentSlide().querySelector(".widget");
    let widget;
    for (const live of frame.contentDocument?.querySelectorAll(".live") ?? []) {
      const wanted = live.classList.toggle("showing", live.dataset.cell === place?.dataset.cell);
      if (!wanted) continue;
      live.style.setProperty("--type", `${place.dataset.size}px`);
      widget = live.querySelector(".cl-widget:has(.cl-view > *)");
    }
    const own = widget?.matches(".cl-asleep") ? "stopped" : widget ? "live" : "starting";
    const state = trouble ?? own;
    frame.classList.toggle("showing", state === "live");
    if (state !== "live" && document.activeElement === frame) {
      frame.blur();
      focus();
    }
    if (!place) return;
    place.dataset.advice = ADVICE[state] ?? "";
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = place;
    frame.style.cssText = `left: ${offsetLeft}px; top: ${offsetTop}px;
      width: ${offsetWidth}px; height: ${offsetHeight}px`;
  }

  frame.addEventListener("load", () => {
    const page = frame.contentDocument;
    if (page) shareKeys(frame.contentWindow);
    setInterval(async () => (trouble = await diagnose(page)), 1500);
  });
  Reveal.on("slidechanged", show);
  setInterval(show, 250);
}

/** Why the widgets cannot work, if they cannot. */
async function diagnose(page) {
  const settings = page?.querySelector("#jupyter-config-data");
  const address = settings ? `api/kernels/${JSON.parse(settings.text).kernelId}` : "index.html";
  const answer = await fetch(address, { cache: "no-store" }).catch(() => null);
  if (!answer) return "gone";
  const made = ({ dataset }) => page.querySelector(`.live[data-cell="${dataset.cell}"]`);
  const running = settings && answer.ok && [...document.querySelectorAll(".widget")].every(made);
  if (!running) return "stopped";
}

/** After a click in a widget the deck still has its keys. After Tab, the widget needs most. */
function shareKeys(inner) {
  let tabbing = false;
  for (const view of [window, inner]) {
    view.addEventListener("keydown", ({ key }) => (tabbing ||= key === "Tab"), true);
    view.addEventListener("pointerdown", () => (tabbing = false), true);
  }
  inner.addEventListener("keydown", (event) => {
    const { key, keyCode, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!CLICKER.includes(key) && (tabbing || !UNLESS_TABBING.includes(key))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    event.target.blur();
    focus();
    document.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode, shiftKey }));
  }, true);
}
