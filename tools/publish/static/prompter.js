// The deck's side of the speaker's window (speaker.html). That window keeps asking its opener what
// is on show, so it follows a reload, or another deck, as it follows a click.

const SPEAKERS_PAGE = new URL("assets/speaker.html", location).href;
let speaker;
let speakersPage = SPEAKERS_PAGE;

/** A copy of that page with all its parts inside, so that it opens and reloads with no server. */
async function copySpeakersPage() {
  const read = async (address) => (await fetch(new URL(address, SPEAKERS_PAGE))).text();
  const page = new DOMParser().parseFromString(await read(SPEAKERS_PAGE), "text/html");
  for (const part of page.querySelectorAll("link[data-copied], script")) {
    const copy = page.createElement(part.matches("link") ? "style" : "script");
    copy.textContent = await read(part.getAttribute("href") ?? part.getAttribute("src"));
    part.replaceWith(copy);
  }
  page.head.prepend(Object.assign(page.createElement("base"), { href: SPEAKERS_PAGE }));
  const html = `<!doctype html>${page.documentElement.outerHTML}`;
  speakersPage = URL.createObjectURL(new Blob([html], { type: "text/html;charset=utf-8" }));
}

const copied = location.protocol === "file:" ? null : copySpeakersPage().catch(() => {});

async function openSpeakersWindow() {
  await copied;
  speaker = open(speakersPage, "speaker", "width=1100,height=700");
  if (speaker) speaker.focus();
  else slides.dataset.trouble = "The browser has blocked the speaker's window. Allow pop-ups, and press S.";
}

onKey(({ key }) => key.toLowerCase() === "s" && openSpeakersWindow());

addEventListener("message", async ({ source, origin, data }) => {
  if (origin !== window.origin || !data?.fromSpeaker || !Reveal.isReady()) return;
  await copied;
  // A copy lasts as long as the page that made it, so a window from before a reload gets ours.
  const isOld = source !== speaker && speakersPage !== SPEAKERS_PAGE;
  speaker = source;
  if (data.key) press(data.key);
  if (isOld) source.location.replace(speakersPage);
  else tellSpeaker(data.showing);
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
