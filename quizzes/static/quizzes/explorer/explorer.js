// <convolution-explorer>: ties a layer to its drawing, and moves the window.

import { Controls } from "./controls.js";
import { total } from "./convolution.js";
import { html } from "./dom.js";
import { Layer } from "./layer.js";
import { writeNumber } from "./numbers.js";
import { readAttributes } from "./settings.js";
import { Stage } from "./stage.js";
import { nameOfChosen, size, sum, whyNoOutput } from "./working.js";

const STEP_MS = 700;

export class ConvolutionExplorer extends HTMLElement {
  #layer;
  #stage;
  #timer = null;
  #controls = new Controls((name, value) => {
    this.#layer.set(name, value);
    this.#rebuild();
    const { outputSize } = this.#layer.geometry;
    if (outputSize) this.#say(`The output is ${outputSize} by ${outputSize}.`);
  });
  #back = button("Back", () => this.#step(-1));
  #play = button("Play", () => (this.#timer ? this.#step(0) : this.#start()), "primary");
  #next = button("Step", () => this.#step(1));
  #scene = html("div");
  #trouble = html("div", { class: "notice warn", role: "alert" });
  #sum = html("div");
  #size = html("div");
  #status = html("div", { class: "unseen", role: "status" });

  connectedCallback() {
    if (this.#layer) return;
    const { settings, complaints } = readAttributes(this);
    const reset = () => {
      this.#layer = new Layer(settings);
      this.#rebuild();
    };
    this.setAttribute("role", "group");
    this.setAttribute("aria-label", "Convolution explorer");
    this.replaceChildren(
      html("div", { class: "eyebrow" }, "Convolution explorer"),
      ...complaints.map((complaint) => html("div", { class: "notice warn" }, complaint)),
      // Above the planes, so that a menu stays under the pointer while they change size.
      this.#controls.element,
      this.#scene,
      html("div", { class: "cx-note cx-help" }, "Choose an output cell to see its sum. Type over any input or weight."),
      this.#trouble,
      html("div", { class: "actions" }, this.#back, this.#play, this.#next, button("Reset", reset, "quiet")),
      html("div", { class: "cx-working" }, this.#sum, this.#size),
      this.#status,
    );
    reset();
  }

  disconnectedCallback() {
    this.#stop();
  }

  #rebuild() {
    this.#stop();
    this.#stage = new Stage(this.#layer, {
      onEdit: (trouble) => {
        this.#warn(trouble);
        this.#paint();
      },
      onChoose: (cell) => {
        this.#stop();
        this.#layer.chosen = cell;
        this.#paint();
      },
    });
    this.#scene.replaceChildren(this.#stage.element);
    this.#size.replaceChildren(...(this.#layer.cellCount ? size(this.#layer) : []));
    this.#warn("");
    this.#paint();
  }

  #warn(trouble) {
    const message = trouble || (this.#layer.cellCount ? "" : whyNoOutput(this.#layer));
    if (this.#trouble.textContent !== message) this.#trouble.textContent = message;
  }

  #paint() {
    const possible = this.#layer.cellCount > 0;
    for (const control of [this.#back, this.#play, this.#next]) control.disabled = !possible;
    this.#play.textContent = this.#timer ? "Pause" : "Play";
    this.#controls.paint(this.#layer);
    this.#stage.paint(Boolean(this.#timer));
    this.#sum.replaceChildren(...(possible ? sum(this.#layer) : []));
  }

  #step(cells) {
    this.#stop();
    this.#layer.position += cells;
    this.#paint();
    this.#say(`${nameOfChosen(this.#layer)} is ${writeNumber(total(this.#layer.terms))}.`);
  }

  // A screen reader hears only where it ends: it could not keep up with each step.
  #start() {
    const atEnd = () => this.#layer.position === this.#layer.cellCount - 1;
    if (atEnd()) this.#layer.position = 0;
    this.#timer = setInterval(() => {
      if (atEnd()) return this.#step(0);
      this.#layer.position += 1;
      this.#paint();
    }, STEP_MS);
    this.#paint();
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = null;
  }

  #say(text) {
    this.#status.textContent = text;
  }
}

function button(label, onClick, classes = "") {
  const element = html("button", { type: "button", class: classes }, label);
  element.addEventListener("click", onClick);
  return element;
}
