// Typesets the maths, and then starts reveal.js.

const DECK = {
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 8,
  center: false,
  controls: false,
  display: "flex",
  hash: true,
  navigationMode: "linear", // some clickers send ↑ and ↓
  postMessage: false,
  transition: "none",
  scrollActivationWidth: null,
};
const slides = document.querySelector(".slides");

window.MathJax = {
  tex: { inlineMath: [["$", "$"]] },
  options: { enableMenu: false },
  startup: {
    elements: [".slides"],
    pageReady: () => MathJax.startup.defaultPageReady().then(start),
  },
};

async function start() {
  await Promise.all([...document.fonts].map((font) => font.load().catch(() => {})));
  if (!location.search.includes("print-pdf")) return Reveal.initialize(DECK);
  // Those who know reveal.js ask for its printing view so. They get the pages that Print gives.
  document.querySelector("#on-screen").remove();
  document.querySelector("#on-paper").media = "all";
  document.querySelector(".reveal").classList.add("ready");
}

/** Act on a key that was pressed in a widget, or in the speaker's window. */
function press({ key, keyCode, shiftKey, repeat }) {
  document.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode, shiftKey, repeat, cancelable: true }));
}

/** Call `act` on a key with no modifier but Shift, before reveal.js. It returns true to keep it. */
function onKey(act) {
  addEventListener("keydown", (event) => {
    const typing = event.target.matches?.("input, textarea");
    if (!Reveal.isReady() || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!act(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

// A clicker's "start" button sends PowerPoint's F5, which would reload the deck and its widgets.
onKey(({ key }) => key === "F5" && (document.documentElement.requestFullscreen().catch(() => {}), true));
