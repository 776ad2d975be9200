// What a page's style sheet cannot do: notice what is cut off, enlarge pictures, and keep its place.
const WIDE = "div.math, mjx-container, .table-wrapper, .highlight pre, .output, [style*=overflow-x]";

function markIfCutOff(box) {
  const line = box.matches("span.math > *") && box.closest("p, li");
  if (line) box.classList.toggle("long", box.firstChild.getBoundingClientRect().width > line.clientWidth);
  const scrolls = getComputedStyle(box).overflowX === "auto" && box.scrollWidth > box.clientWidth + 1;
  const more = scrolls && box.scrollLeft + box.clientWidth < box.scrollWidth - 1;
  box.classList.toggle("cut-off", more);
  const note = box.nextElementSibling?.matches(".scroll-note") ? box.nextElementSibling : null;
  if (scrolls && !note) {
    box.tabIndex = 0;
    box.insertAdjacentHTML("afterend", '<span class="scroll-note">Scroll sideways for more →</span>');
  } else if (!scrolls) note?.remove();
}

function watchWidths() {
  const sizes = new ResizeObserver((changes) =>
    requestAnimationFrame(() => changes.forEach(({ target }) => markIfCutOff(target))),
  );
  for (const box of document.querySelectorAll(`article :is(${WIDE})`)) {
    sizes.observe(box);
    box.addEventListener("scroll", () => markIfCutOff(box), { passive: true });
  }
}

function enlarge(picture) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged" });
  dialog.innerHTML = "<button>Close</button><div tabindex=0></div>";
  const copy = Object.assign(new Image(), { src: picture.src, alt: picture.alt });
  copy.style.width = `${Math.max(960, picture.width)}px`;
  dialog.lastChild.append(copy);
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

function offerEnlarging() {
  for (const picture of document.querySelectorAll("article img")) {
    picture.addEventListener("click", (event) => {
      event.preventDefault();
      enlarge(picture);
    });
  }
  for (const picture of document.querySelectorAll(".still img")) {
    const button = Object.assign(document.createElement("button"), { onclick: () => enlarge(picture) });
    button.append("Enlarge this still picture");
    picture.parentNode.nextElementSibling.append(button);
  }
}

// Search quotes a page's source, where a formula is still TeX. A plain symbol stays; the rest go.
function quoteWithoutTeX(search) {
  const quote = search.htmlToText;
  search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const formula of page.querySelectorAll(".math")) {
      const tex = formula.textContent.trim().slice(2, -2);
      formula.textContent = tex.includes("\\") || tex.includes("^") ? "…" : tex.replace(/[_{}]/g, "");
    }
    for (const part of page.querySelectorAll(".offer, details.help")) part.remove();
    return quote(page.documentElement.outerHTML, anchor);
  };
}

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") quoteWithoutTeX(Search);
  offerEnlarging();
});

let readerHasMoved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
for (const name of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  addEventListener(name, () => (readerHasMoved = true), { once: true, passive: true });
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  watchWidths();
  // Formulas and notes have changed the height of all that is above the step that was linked to.
  await new Promise((resolve) => setTimeout(resolve, 100));
  if (!readerHasMoved) document.querySelector(":target")?.scrollIntoView();
  document.body.classList.add("settled");
});
