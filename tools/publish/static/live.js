// The lesson runs in a frame, which is laid over each widget's still picture. So the deck waits for
// no kernel, and outlives it. In a lecture Voilà runs the lesson, and on the site the browser does.

const IS_ON_SITE = "onSite" in document.currentScript.dataset;
const ADVICE = {
  starting: "A picture, while the lesson runs. It will turn live by itself.",
  stopped: "A picture: Python has stopped. The notes give the result. Reload to try again.",
  gone: "A picture: the server has stopped. The notes give the result. Run make lecture to go live.",
  unasked: "A picture. Click it, or press Enter, to download Python and make it live.",
  failed: "A picture: Python did not load, or has stopped. Click it, or press Enter, to try again.",
};
const CLICKER = /^(PageDown|PageUp|F5)$/;
const DECK_KEYS = /^([ .bBfso]|ArrowLeft|ArrowRight)$/;
// The keys that each kind of field keeps. It takes the first that fits.
const FIELDS = {
  "[type=range], [type=radio]": /^Arrow/,
  "[type=number]": /^(Arrow|\.)/,
  "[type=checkbox]": /^ $/,
  "input, textarea, select": /./,
};

let lesson; // the one that is running
let tabbing = false; // whether the last way into a control was the Tab key

const placeInView = () => Reveal.getCurrentSlide().querySelector(".widget");

class Lesson {
  frame = Object.assign(document.createElement("iframe"), { title: "Widget" });
  timers = [setInterval(() => this.show(), 250)];

  start(address) {
    this.frame.src = address;
    this.frame.addEventListener("load", () => this.page && shareKeys(this.frame.contentWindow));
    slides.append(this.frame);
  }

  get page() {
    return this.frame.contentDocument;
  }

  show() {
    const place = placeInView();
    let widget;
    for (const live of this.page?.querySelectorAll(".live") ?? []) {
      const was = live.matches(".showing");
      if (!live.classList.toggle("showing", live.dataset.cell === place?.dataset.cell)) continue;
      live.dataset.size = place.dataset.size;
      if (!was) live.dispatchEvent(new Event("shown"));
      widget = live.querySelector(".cl-widget:has(.cl-view > *)");
    }
    const stopped = this.page?.body?.dataset.stopped || widget?.matches(".cl-asleep");
    const state = this.trouble ?? (stopped ? "stopped" : widget ? "live" : "starting");
    const showing = state === "live" && !place.matches(".fragment:not(.visible)");
    this.frame.classList.toggle("showing", showing);
    if (!showing && document.activeElement === this.frame) {
      this.frame.blur();
      focus();
    }
    if (!place) return;
    place.dataset.advice = ADVICE[state] ?? "";
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = place;
    this.frame.style.cssText = `left: ${offsetLeft}px; top: ${offsetTop}px;
      width: ${offsetWidth}px; height: ${offsetHeight}px`;
  }

  end() {
    this.timers.forEach(clearInterval);
    this.frame.remove();
  }
}

class InLecture extends Lesson {
  #cells = [...slides.querySelectorAll(".widget")].map((place) => place.dataset.cell);
  trouble;

  constructor() {
    super();
    const cells = new URLSearchParams(this.#cells.map((cell) => ["cell", cell]));
    this.start(`voila/render/${slides.dataset.lesson}.ipynb?${cells}`);
    this.frame.addEventListener("load", () => {
      this.timers.push(setInterval(async () => (this.trouble = await this.#diagnose()), 1500));
    });
  }

  get #kernel() {
    const settings = this.page?.querySelector("#jupyter-config-data")?.text;
    return settings && JSON.parse(settings).kernelId;
  }

  /** Why the widgets cannot work, if they cannot. */
  async #diagnose() {
    const address = this.#kernel ? `api/kernels/${this.#kernel}` : "index.html";
    const answer = await fetch(address, { cache: "no-store" }).catch(() => null);
    if (!answer) return "gone";
    const made = (cell) => this.page.querySelector(`.live[data-cell="${cell}"]`);
    const running = this.#kernel && answer.ok && this.page.body.dataset.started && this.#cells.every(made);
    if (!running) return "stopped";
  }

  /** A lesson that is left gives its memory back, even one that is still running. */
  end() {
    const _xsrf = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1];
    if (this.#kernel) navigator.sendBeacon(`voila/api/shutdown/${this.#kernel}`, new URLSearchParams({ _xsrf }));
    super.end();
  }
}

/** Nothing is downloaded until the lecturer asks. The decks that follow then start by themselves. */
class OnSite extends Lesson {
  static isWanted = false;
  #isLoaded = false;

  constructor() {
    super();
    this.frame.addEventListener("load", () => (this.#isLoaded = true));
    if (OnSite.isWanted) this.start(`widgets/${slides.dataset.lesson}.html`);
  }

  get trouble() {
    if (!OnSite.isWanted) return "unasked";
    const { started, stopped } = this.page?.body?.dataset ?? {};
    return stopped || (this.#isLoaded && !started) ? "failed" : undefined;
  }

  static ask() {
    if (!placeInView() || !lesson?.trouble) return false;
    OnSite.isWanted = true;
    startLesson();
    return true;
  }
}

function noteTabbing(view) {
  view.addEventListener("keydown", ({ key }) => (tabbing ||= key === "Tab"), true);
  view.addEventListener("pointerdown", () => (tabbing = false), true);
}

/** A clicker always drives the deck. Other keys do too, unless a field or Tab has claimed them. */
function isForTheDeck({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return false;
  if (CLICKER.test(key)) return true;
  if (Object.entries(FIELDS).find(([kind]) => target.matches(kind))?.[1].test(key)) return false;
  return tabbing ? /^[.bB]$/.test(key) : DECK_KEYS.test(key);
}

function shareKeys(inner) {
  noteTabbing(inner);
  inner.addEventListener("keydown", (event) => {
    const leaving = event.key === "Escape" && event.target.matches("input, textarea, select");
    if (!leaving && !isForTheDeck(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    event.target.blur();
    focus();
    if (!leaving) press(event);
  }, true);
}

function endLesson() {
  lesson?.end();
  lesson = null;
}

function startLesson() {
  endLesson();
  if (slides.querySelector(".widget")) lesson = IS_ON_SITE ? new OnSite() : new InLecture();
}

if (location.protocol !== "file:") {
  noteTabbing(window);
  for (const type of ["ready", "deckchanged"]) addEventListener(type, startLesson);
  for (const type of ["pagehide", "deckleft"]) addEventListener(type, endLesson);
  addEventListener("pageshow", ({ persisted }) => persisted && startLesson());
  addEventListener("slidechanged", () => lesson?.show());
  if (IS_ON_SITE) {
    slides.addEventListener("click", ({ target }) => target.closest(".widget") && OnSite.ask());
    onKey(({ key, target }) => key === "Enter" && !target.closest?.("a") && OnSite.ask());
  }
}
