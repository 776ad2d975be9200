// The speaker's window: the slide, what comes next, the notes, and one clock for a whole lecture.
// reveal.js's own stays with the deck that opened it. prompter.js is the other side.

const LOST = "No deck is open in the other window. Open one there, and this will follow.";
const part = (id) => document.getElementById(id);
let now = {}; // what the deck last told
let heard = Date.now();
// `decks` are those shown since the start, each with the planned seconds up to where it was left.
let clock = JSON.parse(sessionStorage.getItem("clock"));

function ask(key) {
  opener?.postMessage({ fromSpeaker: true, showing: now.id, key }, location.protocol === "file:" ? "*" : "/");
}

addEventListener("message", ({ source, origin, data }) => {
  if (source !== opener || origin !== window.origin) return;
  heard = Date.now();
  if (data.slide) show((now = data));
  tick();
});

function show({ deck, title, slide, next, isStep, notes, mathsStyle, ends }) {
  document.title = `Notes: ${title}`;
  part("maths").textContent = mathsStyle ?? "";
  part("notes").innerHTML = notes;
  part("current-slide").firstChild.innerHTML = slide;
  part("upcoming-slide").firstChild.innerHTML = next ?? "";
  part("what-next").textContent = next ? "Next" : "This is the last slide.";
  if (isStep) {
    const step = part("upcoming-slide").querySelectorAll(".fragment:not(.visible)");
    const index = Math.min(...[...step].map((one) => one.dataset.fragmentIndex));
    for (const one of step) one.classList.toggle("visible", +one.dataset.fragmentIndex === index);
  }
  if (!clock) restart();
  clock.decks[deck] = ends;
  sessionStorage.setItem("clock", JSON.stringify(clock));
}

function restart() {
  clock = { started: Date.now(), skipped: now.begins, decks: { [now.deck]: now.ends } };
  sessionStorage.setItem("clock", JSON.stringify(clock));
}

function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

function tick() {
  part("time").textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
  part("warning").textContent = Date.now() - heard > 4000 ? LOST : (now.warning ?? "");
  if (!now.deck) return;
  const decks = Object.keys(clock.decks);
  const earlier = decks.slice(0, decks.indexOf(now.deck));
  const before = earlier.reduce((sum, deck) => sum + clock.decks[deck], -clock.skipped);
  const elapsed = (Date.now() - clock.started) / 1000;
  const [ahead, behind] = [before + now.begins - elapsed, elapsed - before - now.ends];
  part("elapsed").textContent = minutes(elapsed);
  part("pace").className = behind >= 1 ? "behind" : "";
  part("pace").textContent = !now.total ? "" // the notes give no minutes
    : behind >= 1 ? `${minutes(behind)} behind` : ahead >= 1 ? `${minutes(ahead)} ahead` : "on time";
  part("plan").textContent = now.total ? `This deck is planned to end at ${minutes(before + now.total)}.` : "";
}

// A clicker's keys come here when this window has the focus.
addEventListener("keydown", (event) => {
  const { key, keyCode, shiftKey, repeat } = event;
  const forTheDeck = /^(Page\w+|Arrow\w+|Home|End|F5|[ .bBnp])$/.test(key);
  if (!forTheDeck || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  ask({ key, keyCode, shiftKey, repeat });
});
part("restart").onclick = ({ target }) => (now.deck && restart(), tick(), target.blur());

const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) target.style.setProperty("--scale", target.clientWidth / 1280);
});
for (const preview of document.querySelectorAll(".preview")) sizes.observe(preview);
setInterval(() => (ask(), tick()), 500);
ask();
