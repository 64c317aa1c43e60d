// One channel, drawn as a heatmap with numbers. It is one tab stop, and arrow keys move within it.

import { STEPS, isOpened, movesCaret, typeAsInSpreadsheet } from "../cells.js";
import { square } from "./convolution.js";
import { html, setVariables } from "./dom.js";
import { writeNumber } from "./numbers.js";

class Plane {
  // `controls` hold the values; `cells` are the squares, those of the padding included.
  constructor(controls, padding) {
    this.controls = controls;
    this.cells = square(controls.length + 2 * padding, (row, column) => {
      const control = controls[row - padding]?.[column - padding];
      return control
        ? html("div", { role: "gridcell", class: "cx-cell" }, control)
        : html("div", { "aria-hidden": "true", class: "cx-cell cx-padding" }, "0");
    });
    const rows = this.cells.map((cells, row) =>
      html("div", controls[row - padding] ? { role: "row" } : { "aria-hidden": "true" }, cells),
    );
    this.grid = html("div", { role: "grid" }, rows);
    this.window = html("div", { class: "cx-window", hidden: "" });
    this.title = html("div", { class: "cx-title", "aria-hidden": "true" });
    this.scroller = html("div", { class: "cx-scroll" }, html("div", { class: "cx-board" }, this.grid, this.window));
    this.element = html("div", { class: "cx-plane" }, this.title, this.scroller);
    this.listen("keydown", (event, row, column) => this.navigate(event, row, column));
    this.listen("focus", (_, row, column) => this.stopAt(row, column));
    this.stopAt(0, 0);
  }

  listen(type, listener) {
    square(this.controls.length, (row, column) =>
      this.controls[row][column].addEventListener(type, (event) => listener(event, row, column)),
    );
  }

  stopAt(row, column) {
    square(this.controls.length, (r, c) => (this.controls[r][c].tabIndex = r === row && c === column ? 0 : -1));
  }

  navigate(event, row, column) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (isOpened(event.target) && movesCaret(event.target, event.key)) return;
    const step = { ...STEPS, Home: [0, -column], End: [0, this.controls.length - 1 - column] }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = this.controls[row + step[0]]?.[column + step[1]] ?? event.target;
    next.focus();
    if (!isOpened(next)) next.select?.();
  }

  // `scale` is the magnitude that gets the strongest colour.
  paint(title, values, scale, detail = `${values.length} × ${values.length}`) {
    this.title.replaceChildren(title, html("span", {}, detail));
    this.grid.setAttribute("aria-label", `${title}, ${detail}`);
    const texts = square(values.length, (row, column) => {
      const [control, value] = [this.controls[row][column], values[row][column]];
      control.parentElement.classList.toggle("cx-negative", value < 0);
      setVariables(control.parentElement, { heat: `${(90 * Math.abs(value)) / (scale || 1)}%` });
      this.write(control, writeNumber(value), row, column);
      return writeNumber(value);
    });
    setVariables(this.element, { digits: Math.max(...texts.flat().map((text) => text.length)) });
  }

  // Frames `span` cells each way from a corner, and keeps them in view where the plane scrolls.
  frame(row, column, span) {
    this.window.hidden = false;
    setVariables(this.window, { row, column, span });
    if (this.element.contains(document.activeElement)) return;
    const [first, last] = [this.cells[row][column], this.cells[row][column + span - 1]];
    const { scrollLeft, clientWidth } = this.scroller;
    const least = last.offsetLeft + last.offsetWidth + 8 - clientWidth;
    this.scroller.scrollLeft = Math.min(Math.max(scrollLeft, least), first.offsetLeft);
  }
}

const place = (row, column) => `Row ${row}, column ${column}`;

export class EditablePlane extends Plane {
  // `onType` gets each keystroke's text, and `onLeave` the text that the reader settled on.
  constructor({ size, padding = 0, onType, onLeave }) {
    const attributes = { autocomplete: "off", spellcheck: "false", enterkeyhint: "done" };
    super(square(size, (row, column) => html("input", { ...attributes, "aria-label": place(row, column) })), padding);
    typeAsInSpreadsheet(this.grid);
    this.listen("input", ({ target }, row, column) => {
      this.typingIn = target;
      onType(target.value, row, column);
    });
    for (const type of ["change", "blur"]) {
      this.listen(type, ({ target }) => {
        if (!this.typingIn) return;
        this.typingIn = null;
        onLeave(target.value);
      });
    }
  }

  write(input, text) {
    if (input !== this.typingIn && input.value !== text) input.value = text;
  }

  // Marks the cells that the kernel touches: under dilation, not all of those in the frame.
  light(terms) {
    for (const cell of this.cells.flat()) cell.classList.remove("cx-lit");
    for (const { row, column } of terms) this.cells[row][column].classList.add("cx-lit");
  }
}

export class OutputPlane extends Plane {
  constructor({ size, onChoose }) {
    super(square(size, () => html("button", { type: "button" })), 0);
    // Safari does not focus a button that is clicked.
    for (const type of ["focus", "click"]) this.listen(type, (_, row, column) => onChoose(row, column));
  }

  write(button, text, row, column) {
    button.textContent = text;
    button.setAttribute("aria-label", `${text}, ${place(row, column).toLowerCase()}`);
  }

  // `chosen` is null while the chosen cell is in another channel. Cells from `reached` on are blank.
  choose(chosen, reached) {
    this.cells.flat().forEach((cell, position) => {
      cell.setAttribute("aria-selected", cell === (chosen && this.cells[chosen.row][chosen.column]));
      cell.classList.toggle("cx-ahead", position >= reached);
    });
    this.window.hidden = !chosen;
    if (!chosen) return;
    this.stopAt(chosen.row, chosen.column);
    this.frame(chosen.row, chosen.column, 1);
  }
}
