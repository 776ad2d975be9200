// Shows the HTML that Python sends, and reports what the hand does. It computes no score.
//
// An action is a JSON list, [name, ...arguments], written on an element:
//   data-do      sent on a click; an input or a menu adds its value
//   data-once    on such an element: a double click sends it once
//   data-keys    maps a key's name to an action
//   data-drag    sent on a drop, followed by the data-drop of the element underneath
//   data-slide   sent while the pointer moves, followed by x and y in the drawing's units;
//                with data-at, these are that point, carried along with the pointer
//   data-grab    sent once, before the first data-slide
// data-key names an element, so that it keeps the focus and glides when it changes place.

const DRAG_AFTER = 4; // pixels
const GLIDE = { duration: 220, easing: "cubic-bezier(.2, .8, .2, 1)" };
const ADVICE = "To make it live, run the cells down to this one."; // unless data-cl-advice has other
const SCROLLING = '.cl-clusters, .cl-scores, .cl-scroll, .cl-working, .cl-working [style*="overflow"]';
const SLACK = 8; // pixels that may be out of sight with nothing in them
// The keys that the browser's own controls use.
const NATIVE_KEYS = {
  "button, summary": /^( |Enter)$/,
  "[type=range]": /^(Arrow\w+|Home|End)$/,
  "select, [type=number]": /^((Shift\+)?(.|Arrow\w+|Home|End)|Enter|Backspace|Delete)$/,
};

const read = (element, name) => JSON.parse(element.dataset[name]);

function create(className, parent) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

/** Edit `old` to match `fresh`. Replacing it would tear a slider from under the hand. */
function patch(old, fresh) {
  const wanted = [...fresh.childNodes];
  if (old.matches(".cl-cards")) {
    const staying = new Set(wanted.map((card) => card.dataset.key));
    for (const card of [...old.children]) if (!staying.has(card.dataset.key)) card.remove();
  }
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, position) => {
    const own = old.childNodes[position];
    if (!own) return old.append(node);
    if (old.matches(".cl-cards") && own.dataset.key !== node.dataset.key) return own.before(node);
    if (own.nodeName !== node.nodeName) return own.replaceWith(node);
    if (own.isEqualNode(node)) return;
    if (own.nodeType === Node.TEXT_NODE) return void (own.data = node.data);
    for (const name of own.getAttributeNames()) {
      if (!node.hasAttribute(name)) own.removeAttribute(name);
    }
    for (const { name, value } of node.attributes) {
      if (own.getAttribute(name) !== value) own.setAttribute(name, value);
    }
    patch(own, node);
  });
}

/** Make inputs and menus say what Python says, except one that is being typed in. */
function settleInputs(view) {
  for (const input of view.querySelectorAll("input:not([type=number]:focus)")) {
    input.value = input.defaultValue;
  }
  for (const option of view.querySelectorAll("option[selected]:not(:checked)")) option.selected = true;
}

function paint(view, html, ghost) {
  const cards = () => [...view.querySelectorAll(".cl-card")];
  const places = new Map(cards().map((card) => [card.dataset.key, card.getBoundingClientRect()]));
  if (ghost) places.set(ghost.dataset.key, ghost.getBoundingClientRect());
  ghost?.remove();
  const { activeElement } = view.getRootNode(); // which in marimo is not the document
  const focused = view.contains(activeElement ?? null) && activeElement;
  const key = focused && focused.dataset.key;
  const hadWorking = view.querySelector(".cl-working") || !view.firstChild;

  const template = document.createElement("template");
  template.innerHTML = html;
  patch(view, template.content);

  if (focused && (key || !focused.isConnected)) {
    const heir = key && view.querySelector(`[data-key="${CSS.escape(key)}"]`);
    (heir || view.firstChild).focus({ preventScroll: true });
  }
  if (focused && !hadWorking) view.querySelector(".cl-working")?.scrollIntoView({ block: "nearest" });
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const glide of view.getAnimations({ subtree: true })) glide.cancel();
  for (const [card, to] of cards().map((card) => [card, card.getBoundingClientRect()])) {
    const from = places.get(card.dataset.key) ?? to;
    const [x, y] = [from.x - to.x, from.y - to.y];
    if (x || y) card.animate({ translate: [`${x}px ${y}px`, "0 0"] }, GLIDE);
  }
}

/** Put a cue at the edge of each part that has more to scroll to. Many browsers hide their bars. */
function pointToMore(view, cues) {
  const origin = cues.getBoundingClientRect();
  const zoom = origin.width / cues.offsetWidth; // a deck scales its slides
  const wanted = [];
  for (const part of view.querySelectorAll(SCROLLING)) {
    const below = part.scrollHeight - part.clientHeight - part.scrollTop > SLACK;
    const beside = part.scrollWidth - part.clientWidth - part.scrollLeft > SLACK;
    if (!(below || beside) || getComputedStyle(part).overflowY === "visible") continue;
    const box = part.getBoundingClientRect();
    const pane = (part.closest(".cl-working") ?? part).getBoundingClientRect();
    const bottom = Math.min(box.bottom, pane.bottom);
    if (bottom < Math.max(box.top, pane.top) + 30 * zoom) continue; // it is itself scrolled away
    const cue = create(`cl-more cl-${below ? "below" : "beside"}`, cues);
    cue.textContent = below ? "more ↓" : "more →";
    cue.style.left = `${((below ? box.x + box.width / 2 : box.right) - origin.x) / zoom}px`;
    cue.style.top = `${(bottom - origin.y) / zoom}px`;
    const step = below ? { top: 0.8 * part.clientHeight } : { left: 0.8 * part.clientWidth };
    cue.onclick = () => part.scrollBy({ ...step, behavior: "smooth" });
    wanted.push(cue);
  }
  cues.replaceChildren(...wanted);
}

/** Call `move` once the pointer has travelled far enough to mean it, and `end` on release. */
function follow(down, move, end) {
  const gesture = new AbortController();
  let moved = false;
  const on = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === down.pointerId && handle(event), {
      signal: gesture.signal,
      capture: true,
    });
  on("pointermove", (event) => {
    const distance = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
    if (!moved && distance < DRAG_AFTER) return;
    move(event, !moved);
    moved = true;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, (event) => {
      gesture.abort();
      if (!moved) return;
      const swallow = (click) => click.stopPropagation(); // the end of a drag is not a click
      addEventListener("click", swallow, true);
      setTimeout(() => removeEventListener("click", swallow, true));
      end?.(event);
    });
  }
}

function drag(down, card, root, send) {
  const action = read(card, "drag");
  const box = card.getBoundingClientRect();
  const ghost = card.cloneNode(true);
  let target;
  const move = (event, first) => {
    if (first) {
      ghost.classList.add("cl-ghost");
      ghost.style.width = `${box.width}px`;
      ghost.style.setProperty("--c", getComputedStyle(card).getPropertyValue("--c"));
      root.append(ghost);
      card.classList.add("cl-lifted");
    }
    const origin = root.getBoundingClientRect();
    ghost.style.left = `${box.x - origin.x + event.clientX - down.clientX}px`;
    ghost.style.top = `${box.y - origin.y + event.clientY - down.clientY}px`;
    target?.classList.remove("cl-over");
    target = root.getRootNode().elementFromPoint(event.clientX, event.clientY)?.closest("[data-drop]");
    if (!root.contains(target ?? null)) target = null;
    target?.classList.add("cl-over");
  };
  follow(down, move, (event) => {
    target?.classList.remove("cl-over");
    ghost.classList.add("cl-dropped"); // it stays until Python has put the card in its place
    if (target && event.type === "pointerup") return send([...action, read(target, "drop")]);
    ghost.remove();
    card.classList.remove("cl-lifted");
  });
}

function slide(down, handle, send) {
  const drawing = handle.closest("svg");
  const locate = ({ clientX, clientY }) =>
    new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM().inverse());
  const [action, grab] = [read(handle, "slide"), handle.dataset.grab && read(handle, "grab")];
  const start = locate(down);
  const [x, y] = handle.dataset.at ? read(handle, "at") : [start.x, start.y];
  if (!handle.dataset.at) send([...action, x, y], down);
  follow(down, (event, first) => {
    if (first && grab) send(grab);
    const now = locate(event);
    send([...action, x + now.x - start.x, y + now.y - start.y], down);
  });
}

/** Act on a key if the widget has a use for it. Most others are left to the notebook or the deck. */
function press(event, target, view, send) {
  const held = { Control: event.ctrlKey || event.metaKey, Alt: event.altKey, Shift: event.shiftKey };
  const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const key = [...Object.keys(held).filter((modifier) => held[modifier]), name].join("+");
  const take = () => (event.preventDefault(), event.stopPropagation());

  for (const [controls, keys] of Object.entries(NATIVE_KEYS)) {
    if (target.matches(controls) && keys.test(key)) return event.stopPropagation();
  }
  for (let at = target; (at = at?.closest("[data-keys]")); at = at.parentElement) {
    const action = read(at, "keys")[key];
    if (action) return take(), send(action);
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && target.matches(".cl-card")) {
    const cards = [...view.querySelectorAll(".cl-card")];
    cards.at((cards.indexOf(target) + step) % cards.length).focus();
    take();
  }
  // To a notebook a bare letter is a command, and would add, delete or change the widget's cell.
  if (/^(Shift\+)?.$/.test(key) && target.closest(".jp-Cell")) event.stopPropagation();
}

function listen(view, root, send) {
  let clicked;
  view.addEventListener("click", ({ target, detail }) => {
    const control = target.closest("[data-do]");
    if (!control || control.matches("input, select")) return;
    // The second half of a double click may land on whatever has taken the first one's place.
    if (detail > 1 && control.dataset.do !== clicked) return;
    clicked = control.dataset.once ? null : control.dataset.do;
    send(read(control, "do"));
  });
  view.addEventListener("input", ({ target }) => {
    if (target.value !== "") send([...read(target, "do"), Number(target.value)], target);
  });
  view.addEventListener("focusout", ({ target }) => {
    if (target.type === "number") target.value = target.defaultValue; // drop what was refused
  });
  view.addEventListener("pointerdown", (event) => {
    const handle = event.button === 0 && event.target.closest("[data-drag], [data-slide]");
    if (!handle) return;
    if (handle.dataset.drag) drag(event, handle, root, send);
    else slide(event, handle, send);
  });
}

function render(model, el, connection) {
  // The last two classes keep MathJax away from a document named $x$.
  const root = create("cl-widget tex2jax_ignore mathjax_ignore", el);
  const parts = ["banner", "view", "cues", "notice"];
  const [banner, view, cues, notice] = parts.map((part) => create(`cl-${part}`, root));
  notice.role = "alert";
  let touched = false; // whether this is the view that the reader is trying to use
  let refusal = "";
  let hand = 0; // how far down the widget the reader last pointed or typed

  const repaint = () => paint(view, model.get("_html"), root.querySelector(".cl-dropped"));

  function refresh() {
    const { phase } = connection;
    const advice = root.closest("[data-cl-advice]")?.dataset.clAdvice ?? ADVICE;
    const trouble = {
      waiting: `Waiting for Python, which may be busy. If it is not, this widget has lost it. ${advice}`,
      asleep: `This widget is as you left it, but Python no longer holds it. ${advice}`,
    }[phase];
    for (const name of ["starting", "waiting", "asleep"]) root.classList.toggle(`cl-${name}`, phase === name);
    banner.textContent = phase === "asleep" || !touched ? (trouble ?? "") : "";
    notice.textContent = (touched && trouble) || refusal;
    if (notice.textContent) {
      // Beside the hand: above it if there is room there, in the widget and on the screen.
      const above = hand - notice.offsetHeight - 24;
      const fits = above > 0 && root.getBoundingClientRect().y + above > 120;
      notice.style.top = `${fits ? above : hand + 36}px`;
    }
    if (phase === "busy" || phase === "starting") return;
    if (root.querySelector(".cl-dropped")) repaint(); // the card goes back
    settleInputs(view);
    if (phase === "idle") touched = false;
  }

  const noteHand = (y) => (hand = y - root.getBoundingClientRect().y);
  for (const type of ["pointerdown", "pointermove"]) {
    root.addEventListener(type, (event) => event.buttons && noteHand(event.clientY));
  }
  const send = (action, stream) => {
    touched = true;
    connection.send(action, stream, (problem) => (refusal = problem));
  };
  const onKey = (event) => {
    const [target] = event.composedPath(); // a host may put its outputs in a shadow root
    if (!(target instanceof Element) || !view.contains(target)) return;
    noteHand(target.getBoundingClientRect().y);
    press(event, target, view, send);
  };
  listen(view, root, send);
  addEventListener("keydown", onKey, true); // Notebook 7 takes its keys before they reach a cell

  // A gliding card sticks out of its cluster, so wait until all have landed.
  const glides = () => view.getAnimations({ subtree: true }).map((glide) => glide.finished);
  const point = () => Promise.all(glides()).then(() => pointToMore(view, cues), () => {});
  const resizing = new ResizeObserver(point);
  resizing.observe(root);
  view.addEventListener("scroll", point, true);
  const update = () => (repaint(), refresh(), point());
  model.on("change:_html", update);
  connection.views.add(refresh);
  update();
  return () => {
    model.off("change:_html", update);
    connection.views.delete(refresh);
    resizing.disconnect();
    removeEventListener("keydown", onKey, true);
  };
}

export default () => {
  const connection = new Connection();
  return {
    initialize: ({ model }) => void connection.open(model),
    render: ({ model, el }) => render(model, el, connection),
  };
};
