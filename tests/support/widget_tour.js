// Run in the frame of a lecture's widgets: uses the widget on show, and returns every view that
// Python sent. First each control is taken to its ends, and then they are mixed at random.
async (live, rounds) => {
  const model = models.get(live.dataset.model);
  const views = new Set([model.get("_html")]);
  const all = (selector) => [...live.querySelectorAll(selector)];
  const nameOf = (control) => JSON.parse(control.dataset.do ?? control.dataset.slide)[0];
  let seed = 1;
  const any = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];

  let [sent, answered] = [0, 0];
  const send = model.send.bind(model);
  model.send = (content) => (sent++, send(content));
  model.on("msg:custom", () => answered++);

  function valuesOf(control) {
    if (control.matches("select")) return [...control.options].filter((o) => o.value).map((o) => o.value);
    if (!control.matches("input")) return [null];
    const [low, high] = [Number(control.min), Number(control.max)];
    return [0, 1, 2, 3, 4, 5, 6].map((step) => Math.round(low + ((high - low) * step) / 6));
  }

  async function use(control, value) {
    if (value !== null) {
      control.value = value;
      control.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (control.dataset.do) {
      control.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
    } else {
      const [from, room] = [control, control.closest("svg")].map((part) => part.getBoundingClientRect());
      const to = { clientX: room.x + any([0, 0.3, 0.6, 1]) * room.width, clientY: room.y + any([0, 0.5, 1]) * room.height };
      const point = (type, at) => control.dispatchEvent(new PointerEvent(type, { bubbles: true, ...at }));
      point("pointerdown", { clientX: from.x + from.width / 2, clientY: from.y + from.height / 2 });
      point("pointermove", to);
      point("pointerup", to);
    }
    do await new Promise((resolve) => setTimeout(resolve, 5));
    while (answered < sent);
    views.add(model.get("_html"));
  }

  // Each switch in turn, and each score's working, with every menu and slider taken through its range.
  const settings = () => all("select[data-do], [type=range][data-do]");
  const switches = () => all("[data-do]:is([aria-pressed=false]:not(.cl-card), [aria-expanded=false])");
  const sweep = async () => {
    for (let at = 0; at < settings().length; at++) {
      for (const value of valuesOf(settings()[at])) if (settings()[at]) await use(settings()[at], value);
    }
  };
  await sweep();
  for (const action of switches().map((control) => control.dataset.do)) {
    const control = switches().find((one) => one.dataset.do === action);
    if (control) await use(control, null);
  }
  await sweep();

  for (let round = 0; round < rounds; round++) {
    const controls = all("[data-do], [data-slide]");
    const name = any([...new Set(controls.map(nameOf))]);
    const control = any(controls.filter((one) => nameOf(one) === name));
    await use(control, any(valuesOf(control)));
  }
  return [...views];
}
