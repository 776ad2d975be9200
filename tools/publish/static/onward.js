// Past its last slide, a deck gives way to the next. The slides are exchanged within this page,
// since a browser would leave full screen on the way to another.

const FORWARD = [" ", "PageDown", "ArrowRight", "ArrowDown", "n"];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp", "p"];
const DECK_PAGE = /^\d\d_[^/\\:#?]*\.html$/;
const fetched = new Map(); // pages of decks, as promises
const behind = []; // the pages of the decks that led here
let turning = false;
let upcoming; // the first slide of the next deck, for the speaker

// From a disk, a page cannot take another's address. It notes the deck thus, for a reload.
const asked = new URLSearchParams(location.search).get("deck");
if (DECK_PAGE.test(asked)) location.replace(asked + location.hash);

function fetchDeck(address) {
  if (!fetched.has(address)) {
    const script = Object.assign(document.createElement("script"), { src: `assets/decks/${address}.js` });
    const loaded = new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
    document.head.append(script);
    fetched.set(address, loaded.then(
      () => new DOMParser().parseFromString(script.page, "text/html"),
      () => void fetched.delete(address), // so that the next press tries again
    ));
  }
  return fetched.get(address);
}

/** Both are fetched early, so that they outlive the server. */
async function lookAhead() {
  const { lesson, onward } = slides.dataset;
  upcoming = null;
  if (!onward) return;
  fetchDeck(`${lesson}.html`);
  const page = await fetchDeck(onward);
  if (slides.dataset.onward === onward) upcoming = page?.querySelector("section");
}

async function turnTo(address, { back = false } = {}) {
  turning = true;
  const page = await fetchDeck(address);
  if (page) {
    if (back) behind.pop();
    else behind.push(`${slides.dataset.lesson}.html`);
    await exchange(page);
    try {
      history.replaceState(null, "", address);
    } catch {
      history.replaceState(null, "", `?deck=${encodeURIComponent(address)}`);
    }
    Reveal.slide(back ? Reveal.getTotalSlides() - 1 : 0, 0, back ? Infinity : -1);
    dispatchEvent(new Event("deckchanged"));
  } else {
    slides.dataset.trouble = "The next deck cannot be loaded. Start the lecture again, and press once more.";
  }
  turning = false;
}

async function exchange(page) {
  const fresh = document.importNode(page.querySelector(".slides"), true);
  dispatchEvent(new Event("deckleft"));
  Reveal.getRevealElement().classList.remove("ready"); // deck.css then lays all out, unseen
  MathJax.typesetClear();
  slides.replaceChildren(...fresh.children);
  Object.assign(slides.dataset, fresh.dataset);
  delete slides.dataset.trouble;
  document.title = page.title;
  await MathJax.typesetPromise([slides]);
  Reveal.getRevealElement().classList.add("ready");
  Reveal.sync();
}

onKey(({ key, shiftKey, repeat }) => {
  if (turning) return true;
  if (shiftKey || repeat || Reveal.isPaused() || Reveal.isOverview()) return false;
  const steps = Reveal.availableFragments();
  const isLast = Reveal.getCurrentSlide() === Reveal.getSlides().at(-1);
  if (FORWARD.includes(key) && isLast && !steps.next && slides.dataset.onward) {
    return turnTo(slides.dataset.onward);
  }
  if (BACK.includes(key) && Reveal.isFirstSlide() && !steps.prev && behind.length) {
    return turnTo(behind.at(-1), { back: true });
  }
});

slides.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!DECK_PAGE.test(address) || !Reveal.isReady() || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!turning) turnTo(address);
});
addEventListener("slidechanged", () => delete slides.dataset.trouble);
for (const type of ["ready", "deckchanged"]) addEventListener(type, lookAhead);
