// Run in the frame of a lecture's widgets: what cannot be seen of the widget on show, or read.
(live, smallest) => {
  const faults = new Set();
  const name = (element) => element.closest("[class]").classList[0];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  // A working is as long as its sum. It may scroll, and nothing else may.
  for (const box of [live, ...live.querySelectorAll(":not(svg, svg *, math *, input, select)")].filter(shown)) {
    const style = getComputedStyle(box);
    if (box.clientWidth < 2) continue; // for screen readers
    const wide = style.overflowX !== "visible" && box.scrollWidth > box.clientWidth + 1;
    const tall = style.overflowY !== "visible" && box.scrollHeight > box.clientHeight + 2;
    if (wide && !box.closest(".cl-working")) faults.add(`${name(box)} is cut off at the side`);
    if (tall && !box.matches(".cl-working, .cl-headings")) faults.add(`${name(box)} is cut off below`);
    if (tall && box.matches(".cl-working") && box.clientHeight < innerHeight / 2) faults.add("the working is a slit");
  }

  const texts = document.createTreeWalker(live, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const parent = text.parentElement;
    if (!text.data.trim() || !shown(parent)) continue;
    const range = new Range();
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    if (!box.width) continue;
    const line = parent.closest(":not(sub, sup, math *)");
    const matrix = line.getScreenCTM?.();
    const size = parseFloat(getComputedStyle(line).fontSize) * (matrix ? Math.hypot(matrix.a, matrix.b) : 1);
    if (size < smallest - 0.05) faults.add(`${name(parent)} has ${size.toFixed(1)} px type`);
    const drawing = parent.closest("svg");
    const clips = drawing && getComputedStyle(drawing).overflow !== "visible";
    const room = (clips ? drawing : live).getBoundingClientRect();
    const out = Math.max(room.left - box.left, box.right - room.right, room.top - box.top, box.bottom - room.bottom);
    if (out > size / 3 && !parent.closest(".cl-working")) faults.add(`${name(parent)} is out of sight`);
  }
  return [...faults];
}
