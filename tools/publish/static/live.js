// In a lecture, Voilà runs the lesson in a frame, which is laid over each widget's still picture.
// So the deck waits for no kernel, and outlives the server.

const ADVICE = {
  starting: "A picture, while the lesson runs. It will turn live by itself.",
  stopped: "A picture: Python has stopped. The notes give the result. Reload to try again.",
  gone: "A picture: the server has stopped. The notes give the result. Run make lecture to go live.",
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

class Lesson {
  #frame = Object.assign(document.createElement("iframe"), { title: "Widget" });
  #cells = [...slides.querySelectorAll(".widget")].map((place) => place.dataset.cell);
  #timers = [setInterval(() => this.show(), 250)];
  #trouble;

  constructor() {
    const cells = new URLSearchParams(this.#cells.map((cell) => ["cell", cell]));
    this.#frame.src = `voila/render/${slides.dataset.lesson}.ipynb?${cells}`;
    this.#frame.addEventListener("load", () => {
      if (this.#page) shareKeys(this.#frame.contentWindow);
      this.#timers.push(setInterval(async () => (this.#trouble = await this.#diagnose()), 1500));
    });
    slides.append(this.#frame);
  }

  get #page() {
    return this.#frame.contentDocument;
  }

  get #kernel() {
    const settings = this.#page?.querySelector("#jupyter-config-data")?.text;
    return settings && JSON.parse(settings).kernelId;
  }

  show() {
    const place = Reveal.getCurrentSlide().querySelector(".widget");
    let widget;
    for (const live of this.#page?.querySelectorAll(".live") ?? []) {
      const was = live.matches(".showing");
      if (!live.classList.toggle("showing", live.dataset.cell === place?.dataset.cell)) continue;
      live.dataset.size = place.dataset.size;
      if (!was) live.dispatchEvent(new Event("shown"));
      widget = live.querySelector(".cl-widget:has(.cl-view > *)");
    }
    const stopped = this.#page?.body?.dataset.stopped || widget?.matches(".cl-asleep");
    const state = this.#trouble ?? (stopped ? "stopped" : widget ? "live" : "starting");
    const showing = state === "live" && !place.matches(".fragment:not(.visible)");
    this.#frame.classList.toggle("showing", showing);
    if (!showing && document.activeElement === this.#frame) {
      this.#frame.blur();
      focus();
    }
    if (!place) return;
    place.dataset.advice = ADVICE[state] ?? "";
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = place;
    this.#frame.style.cssText = `left: ${offsetLeft}px; top: ${offsetTop}px;
      width: ${offsetWidth}px; height: ${offsetHeight}px`;
  }

  /** Why the widgets cannot work, if they cannot. */
  async #diagnose() {
    const address = this.#kernel ? `api/kernels/${this.#kernel}` : "index.html";
    const answer = await fetch(address, { cache: "no-store" }).catch(() => null);
    if (!answer) return "gone";
    const made = (cell) => this.#page.querySelector(`.live[data-cell="${cell}"]`);
    const running = this.#kernel && answer.ok && this.#page.body.dataset.started && this.#cells.every(made);
    if (!running) return "stopped";
  }

  /** A lesson that is left gives its memory back, even one that is still running. */
  end() {
    const _xsrf = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1];
    if (this.#kernel) navigator.sendBeacon(`voila/api/shutdown/${this.#kernel}`, new URLSearchParams({ _xsrf }));
    this.#timers.forEach(clearInterval);
    this.#frame.remove();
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
  if (slides.querySelector(".widget")) lesson = new Lesson();
}

if (location.protocol !== "file:") {
  noteTabbing(window);
  for (const type of ["ready", "deckchanged"]) addEventListener(type, startLesson);
  for (const type of ["pagehide", "deckleft"]) addEventListener(type, endLesson);
  addEventListener("pageshow", ({ persisted }) => persisted && startLesson());
  addEventListener("slidechanged", () => lesson?.show());
}
