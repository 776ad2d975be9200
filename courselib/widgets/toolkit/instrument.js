// Shows the HTML that Python sends, and reports what the hand does. It computes no score.
//
// An action is a JSON list, [name, ...arguments], written on an element:
//   data-do      sent on a click; an input or a menu adds its value
//   data-keys    maps a key's name to an action
//   data-drag    sent on a drop, followed by the data-drop of the element underneath
//   data-slide   sent while the pointer moves, followed by x and y in the drawing's units;
//                with data-at, these are that point, carried along with the pointer
//   data-grab    sent once, before the first data-slide
// data-key names an element, so that it keeps the focus and glides when it changes place.

const DRAG_AFTER = 4; // pixels
const PATIENCE = 2500; // milliseconds
const GLIDE = { duration: 220, easing: "cubic-bezier(.2, .8, .2, 1)" };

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
    if (own.nodeType === Node.TEXT_NODE) return void (own.data = node.data);
    if (own.isEqualNode(node)) return;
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
  const focused = view.contains(document.activeElement) && document.activeElement.dataset.key;

  const template = document.createElement("template");
  template.innerHTML = html;
  patch(view, template.content);

  if (focused) view.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const glide of view.getAnimations({ subtree: true })) glide.cancel();
  for (const [card, to] of cards().map((card) => [card, card.getBoundingClientRect()])) {
    const from = places.get(card.dataset.key) ?? to;
    const [x, y] = [from.x - to.x, from.y - to.y];
    if (x || y) card.animate({ translate: [`${x}px ${y}px`, "0 0"] }, GLIDE);
  }
}

/** One action at a time. Of a slider's waiting positions only the latest is worth sending. */
function connect(model, notice, onIdle) {
  const waiting = [];
  let busy = false;
  let timer;

  function next() {
    clearTimeout(timer);
    busy = waiting.length > 0;
    if (!busy) return onIdle();
    model.send(waiting.shift().action);
    timer = setTimeout(() => {
      notice.textContent = "Waiting for Python. If the kernel was restarted, run this cell again.";
    }, PATIENCE);
  }

  return {
    send(action, stream) {
      if (stream && waiting.at(-1)?.stream === stream) waiting.pop();
      waiting.push({ action, stream });
      if (!busy) next();
    },
    answered({ problem }) {
      notice.textContent = problem;
      next();
    },
  };
}

/** Call `move` once the pointer has travelled far enough to mean it, and `end` on release. */
function follow(down, move, end) {
  const gesture = new AbortController();
  let moved = false;
  const listen = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === down.pointerId && handle(event), {
      signal: gesture.signal,
      capture: true,
    });
  listen("pointermove", (event) => {
    const distance = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
    if (!moved && distance < DRAG_AFTER) return;
    move(event, !moved);
    moved = true;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, (event) => {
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
    target = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-drop]");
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

function press(event, view, send) {
  if (event.altKey || event.target.matches("input, select")) return;
  const key = (event.ctrlKey || event.metaKey ? "Control+" : "") + event.key;
  for (let at = event.target; (at = at?.closest("[data-keys]")); at = at.parentElement) {
    const action = read(at, "keys")[key];
    if (action) return event.preventDefault(), send(action);
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && event.target.matches(".cl-card")) {
    const cards = [...view.querySelectorAll(".cl-card")];
    cards.at((cards.indexOf(event.target) + step) % cards.length).focus();
    event.preventDefault();
  }
}

function render({ model, el }) {
  // The last two classes keep MathJax away from a document named $x$.
  const root = create("cl-widget tex2jax_ignore mathjax_ignore", el);
  const view = create("cl-view", root);
  const notice = create("cl-notice", root);
  notice.role = "alert";
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys for itself

  function repaint() {
    paint(view, model.get("_html"), root.querySelector(".cl-dropped"));
  }
  const { send, answered } = connect(model, notice, () => {
    if (root.querySelector(".cl-dropped")) repaint(); // the drop changed nothing
    settleInputs(view);
  });

  view.addEventListener("click", ({ target }) => {
    const control = target.closest("[data-do]");
    if (control && !control.matches("input, select")) send(read(control, "do"));
  });
  view.addEventListener("input", ({ target }) => {
    if (target.value !== "") send([...read(target, "do"), Number(target.value)], target);
  });
  view.addEventListener("focusout", ({ target }) => {
    if (target.type === "number") target.value = target.defaultValue; // drop what was refused
  });
  view.addEventListener("keydown", (event) => press(event, view, send));
  view.addEventListener("pointerdown", (event) => {
    const handle = event.button === 0 && event.target.closest("[data-drag], [data-slide]");
    if (!handle) return;
    if (handle.dataset.drag) drag(event, handle, root, send);
    else slide(event, handle, send);
  });

  model.on("change:_html", repaint);
  model.on("msg:custom", answered);
  repaint();
  return () => {
    model.off("change:_html", repaint);
    model.off("msg:custom", answered);
  };
}

export default { render };
