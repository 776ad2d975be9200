// Fits a widget to its slide, again after each change. The room cannot scroll, so a widget that
// has grown gives up one comfort after another, until all of it shows. widgets.css says which.

const SMALLEST = 18; // pixels, as in a slide's footer
const [CARDS, SCORES, LISTS] = [".cl-clusters, .cl-cluster, .cl-cluster .cl-name", ".cl-scores, .cl-score", ".cl-scroll"];
const WHOLE = `.cl-view > *, ${CARDS}, ${SCORES}, ${LISTS}`;
// Each step is a class, which is added if one of its parts is still cut off.
const STEPS = {
  "short-scores": SCORES,
  "wide-scores": SCORES,
  "no-bars": CARDS,
  "cards-in-rows": CARDS,
  "bare-clusters": CARDS,
  "tight-lists": LISTS,
  "wide-lists": LISTS,
};

function keepFitted(model) {
  const rules = document.head.appendChild(document.createElement("style"));
  const refit = () => {
    fit(model.place);
    rules.textContent = rulesForDrawings(model.place);
  };
  model.on("change:_html", refit);
  new ResizeObserver(refit).observe(model.place);
  model.place.addEventListener("shown", refit);
  document.fonts.addEventListener("loadingdone", refit);
}

/** The fewest steps that the smallest type needs, and then the largest type that they allow. */
function fit(live) {
  const isCutOff = (parts) => [...live.querySelectorAll(parts)].some(
    (part) => part.scrollHeight > part.clientHeight + 2 || part.scrollWidth > part.clientWidth,
  );
  const fitsAt = (size) => (live.style.setProperty("--type", `${size}px`), !isCutOff(WHOLE));
  live.style.setProperty("--least", `${SMALLEST}px`);
  live.classList.remove(...Object.keys(STEPS));
  live.classList.add("measuring");
  let size = Math.max(Number(live.dataset.size ?? 0), SMALLEST);
  if (!fitsAt(size)) {
    fitsAt(SMALLEST);
    for (const [step, parts] of Object.entries(STEPS)) live.classList.toggle(step, isCutOff(parts));
    while (!fitsAt(size) && size > SMALLEST) size = Math.max(size - 2, SMALLEST);
  }
  live.classList.remove("measuring");
}

/** A drawing's type is in its own units. This goes in a style sheet, which Python does not redraw. */
function rulesForDrawings(live) {
  const rules = [...live.querySelectorAll(".cl-drawing[aria-label]:has(text)")].map((drawing) => {
    const which = `[data-cell="${live.dataset.cell}"] [aria-label="${CSS.escape(drawing.getAttribute("aria-label"))}"]`;
    return `${which} { --least: ${SMALLEST / drawing.getScreenCTM().a}px }`;
  });
  return rules.join("\n");
}
