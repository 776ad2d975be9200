// Shows each slide with all its steps, and returns [line, fault] for its first fault of each kind.
() => Reveal.getSlides().flatMap((slide, position) => {
  // Pixels of a screen 720 high. On one 2 m high, 24 pixels are 6.7 cm.
  const [SMALLEST, SMALLEST_IN_PICTURES, LOWEST_PICTURE] = [24, 16, 120];
  Reveal.slide(position, 0, Infinity);
  const faults = {};
  const quoted = (words) => `"${words.trim().replace(/\s+/g, " ").slice(0, 50)}"`;

  function check(what, element, box, size, floor) {
    if (!box.width) return;
    const room = element.closest(".column, h1, h2, .options li, section").getBoundingClientRect();
    const out = Math.max(
      room.left - box.left, box.right - room.right, room.top - box.top, box.bottom - room.bottom,
      box.right - 1280, box.bottom - 700, -box.top,
    );
    if (out > 12) faults.overflow ??= `overflows, at ${what}`;
    if (size < floor) faults.type ??= `has ${Math.floor(size)} px type, in ${what}`;
  }

  const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (!text.data.trim() || text.parentElement.closest("mjx-container, footer, .notes")) continue;
    const range = new Range();
    range.selectNode(text);
    const line = text.parentElement.closest(":not(sub, sup)");
    const size = parseFloat(getComputedStyle(line).fontSize);
    check(quoted(text.data), line, range.getBoundingClientRect(), size, SMALLEST);
    if (/\\[A-Za-z]{2}/.test(text.data) && !line.closest("code")) {
      faults.maths ??= `has TeX outside a formula, in ${quoted(text.data)}`;
    }
  }
  for (const formula of slide.querySelectorAll("mjx-container > svg")) {
    const em = 1000 * formula.getScreenCTM()?.a;
    check("a formula", formula, formula.getBoundingClientRect(), em, SMALLEST);
    // MathJax draws a command that it does not know in red.
    const wrong = formula.querySelector("[data-mjx-error], [data-mml-node=mtext][fill=red]");
    if (wrong) faults.maths ??= `has a broken formula: ${wrong.dataset.mjxError ?? "unknown command"}`;
  }
  for (const image of slide.querySelectorAll(".body img")) {
    const [what, box] = [`the picture ${quoted(image.alt)}`.replace(' ""', ""), image.getBoundingClientRect()];
    const scale = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
    // A lesson's figure has labels of 13 points at 176 dots an inch; a widget's type is 15 pixels.
    const type = image.matches(".own") ? NaN : image.matches(".figure") ? (13 * 176) / 72 : 15;
    check(what, image, box, type * scale, SMALLEST_IN_PICTURES);
    if (!image.naturalWidth) faults.picture ??= `cannot show ${what}`;
    else if (image.matches(".own.figure") && scale < 1 && box.height < LOWEST_PICTURE) {
      faults.picture ??= `has no room left for ${what}`;
    }
  }
  return Object.values(faults).map((fault) => [+slide.dataset.line, `slide ${position + 1} ${fault}`]);
})
