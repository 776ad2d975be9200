// The deck's side of the speaker's window (speaker.html). That window keeps asking its opener what
// is on show, so it follows a reload, or another deck, as it follows a click.

let speaker;

onKey(({ key }) => {
  if (key.toLowerCase() !== "s") return false;
  if (!speaker || speaker.closed) speaker = open("assets/speaker.html", "speaker", "width=1100,height=700");
  if (speaker) speaker.focus();
  else slides.dataset.trouble = "The browser has blocked the speaker's window. Allow pop-ups, and press S.";
  return true;
});

addEventListener("message", ({ source, origin, data }) => {
  if (origin !== window.origin || !data?.fromSpeaker || !Reveal.isReady()) return;
  speaker = source;
  if (data.key) press(data.key);
  tellSpeaker(data.showing);
});

function tellSpeaker(showing) {
  if (!speaker || turning) return;
  const all = Reveal.getSlides();
  const { h: at, f: step } = Reveal.getIndices();
  const slide = all[at];
  const widget = slide.querySelector(".widget")?.dataset.advice;
  const warning = Reveal.isPaused() ? "The screen is blank. Press B." : (slides.dataset.trouble ?? widget);
  const id = JSON.stringify([slides.dataset.lesson, at, step, warning, !upcoming]);
  const seconds = (some) => some.reduce((sum, one) => sum + Number(one.dataset.timing), 0);
  const state = id === showing ? {} : {
    deck: slides.dataset.lesson,
    title: document.title,
    slide: slide.outerHTML,
    next: (Reveal.availableFragments().next ? slide : (all[at + 1] ?? upcoming))?.outerHTML,
    isStep: Reveal.availableFragments().next,
    notes: slide.querySelector(".notes").innerHTML,
    mathsStyle: document.querySelector("#MJX-SVG-styles")?.textContent,
    begins: seconds(all.slice(0, at)),
    ends: seconds(all.slice(0, at + 1)),
    total: seconds(all),
    warning,
  };
  speaker.postMessage({ id, ...state }, location.protocol === "file:" ? "*" : "/");
}

for (const type of ["slidechanged", "fragmentshown", "fragmenthidden", "paused", "resumed", "deckchanged"]) {
  addEventListener(type, () => setTimeout(tellSpeaker));
}
