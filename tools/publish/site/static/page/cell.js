// One cell of the lesson: its code, its controls, and what it shows.
import { WIDGET } from "../anywidget.js";
import { Code } from "./code.js";
import { course } from "./facts.js";
import { button, element } from "./elements.js";
import { append, ending, remark } from "./outputs.js";
import * as store from "./store.js";
import { WidgetPlace } from "./widget.js";

export class Cell {
  #drawn = []; // widgets on their way
  #places = []; // those that this run has yet to fill
  #runs = 0;

  /** The home page shows no code, and no cell but its last. */
  constructor(facts, lesson) {
    Object.assign(this, { facts, lesson, id: facts.id, key: `${course.page}/${facts.id}` });
    this.element = document.querySelector(`[data-cell="${CSS.escape(facts.id)}"]`);
    if (!this.element) return;
    this.element.id = facts.exercise ? `exercise-${facts.exercise.name}` : `cell-${facts.id}`;
    this.outputs = element("div", { className: "cell_output fresh" });
    this.stored = this.element.querySelector(".cell_output");
    this.element.append(this.outputs);
    const places = [...this.element.querySelectorAll("[data-widget]")];
    if (places.length) this.outputs.before(...places);
    this.widgets = places.map((place) => new WidgetPlace(place, this));
    this.#addControls(this.element.querySelector(".cell_input"));
  }

  #addControls(input) {
    if (!input) return;
    this.submit = () => this.run();
    this.runButton = button("Run", () => this.submit(), { className: "primary" });
    this.code = new Code(this.key, this.facts.source, input, () => this.submit());
    this.controls = element("p", { className: "controls" }, this.runButton, ...this.code.controls);
    input.after(this.controls);
    this.code.addEventListener("restored", () => {
      this.outputs.replaceChildren();
      if (this.stored) this.stored.hidden = false;
    });
  }

  get source() {
    return this.code?.source ?? this.facts.source;
  }

  get isBusy() {
    return this.#runs > 0;
  }

  /** As in_browser/page.py takes it. */
  get request() {
    return { id: this.id, source: this.source, widget: this.facts.widget, metadata: this.widgets?.[0]?.metadata };
  }

  async run(answer) {
    this.#runs++;
    this.element.ariaBusy = true;
    if (this.lesson.isRead) store.set("place", { lesson: course.page, at: this.element.id });
    const reply = await this.lesson.run(this, answer);
    if (reply.above || (reply.why && !this.hasBegun)) this.outputs.replaceChildren();
    if (reply.above) {
      const link = element("a", { href: `#${this.lesson.cell(reply.above).element?.id ?? ""}` }, "code above");
      this.outputs.append(remark("This needs ", link, ", which failed:"));
    }
    this.outputs.append(...ending(reply));
    await Promise.all(this.#drawn.splice(0));
    if (this.hasBegun) for (const unused of this.#places.splice(0)) unused.rest();
    this.hasBegun = false;
    this.element.ariaBusy = --this.#runs > 0;
    return reply;
  }

  show(output) {
    if (!this.element) return;
    if (output.begin) {
      [this.hasBegun, this.#places] = [true, [...this.widgets]];
      if (this.stored) this.stored.hidden = true;
    }
    if (output.begin || output.clear) return this.outputs.replaceChildren();
    const model = this.lesson.python.models.get(output.data?.[WIDGET]?.model_id);
    if (!model?.get("_esm")) return append(this.areaFor(output), output);
    this.#drawn.push((this.#places.shift() ?? this.#newPlace()).show(model));
  }

  areaFor() {
    return this.outputs;
  }

  /** For a widget that the reader's own code makes. */
  #newPlace() {
    const place = element("div", { className: "still" });
    this.outputs.before(place);
    this.widgets.push(new WidgetPlace(place, this));
    return this.widgets.at(-1);
  }
}
