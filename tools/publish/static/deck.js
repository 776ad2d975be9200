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
  transition: "none",
  scrollActivationWidth: null,
  defaultTiming: 60, // having one turns on the pacing clock in the speaker's window
  plugins: [RevealNotes],
};

window.MathJax = {
  tex: { inlineMath: [["$", "$"]] },
  options: { enableMenu: false },
  startup: {
    elements: [".slides"],
    pageReady: () => MathJax.startup.defaultPageReady().then(start),
  },
};

async function start() {
  const deck = document.querySelector(".reveal");
  // The speaker's window lacks the style that hides this second copy of each formula.
  for (const copy of deck.querySelectorAll(".notes mjx-assistive-mml")) copy.remove();
  await Promise.all([...document.fonts].map((font) => font.load().catch(() => {})));
  if (!location.search.includes("print-pdf")) return present();
  // Those who know reveal.js ask for its printing view so. They get the pages that Print gives.
  document.querySelector("#on-screen").remove();
  document.querySelector("#on-paper").media = "all";
  deck.classList.add("ready");
}

function present() {
  const started = Reveal.initialize(DECK);
  // The speaker's preview opens on a slide's first step, and would report that as a move, which
  // takes the room's slide back. So it says nothing until it is ready.
  const config = Reveal.getConfig();
  if (config.postMessageEvents) {
    config.postMessageEvents = false;
    Reveal.on("ready", () => (Reveal.getConfig().postMessageEvents = true));
  }
  return started;
}
