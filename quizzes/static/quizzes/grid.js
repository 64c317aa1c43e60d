// A table of inputs that is moved through with the arrow keys and, as a `spreadsheet`, pasted into.
// Other tables hold longer texts, so there the arrows first move the caret.

import { STEPS, isOpened, movesCaret, typeAsInSpreadsheet } from "./cells.js";

export class QuizGrid extends HTMLElement {
  constructor() {
    super();
    this.addEventListener("keydown", (event) => this.navigate(event));
    this.addEventListener("paste", (event) => this.paste(event));
    this.addEventListener("input", ({ target }) => this.unmark(target));
  }

  connectedCallback() {
    this.isSpreadsheet = this.hasAttribute("spreadsheet");
    if (this.isSpreadsheet) typeAsInSpreadsheet(this);
  }

  get rows() {
    const rows = [...this.querySelectorAll("tr")].map((row) => [...row.querySelectorAll("input")]);
    return rows.filter((row) => row.length);
  }

  placeOf(input) {
    const rows = this.rows;
    const row = rows.findIndex((cells) => cells.includes(input));
    return [row, rows[row]?.indexOf(input)];
  }

  navigate(event) {
    const { target: input, key } = event;
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (modified || event.isComposing || !input.matches("input")) return;
    const [row, column] = this.placeOf(input);
    let next;
    if (key === "Enter") {
      // On to the next empty cell. Only when there is none does Enter send the answer.
      const cells = this.rows.flat();
      const after = cells.indexOf(input) + 1;
      next = [...cells.slice(after), ...cells.slice(0, after)].find((cell) => !cell.value);
    } else if (key in STEPS) {
      const editing = !this.isSpreadsheet || isOpened(input);
      if (editing && movesCaret(input, key)) return;
      next = this.rows[row + STEPS[key][0]]?.[column + STEPS[key][1]];
      if (!editing) next ??= input;
    }
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  }

  paste(event) {
    if (!this.isSpreadsheet || !event.target.matches("input")) return;
    const rows = this.rows;
    const [height, width] = [rows.length, rows[0].length];
    const text = event.clipboardData.getData("text/plain");
    let values = splitGrid(text, width);
    const count = values.flat().length;
    if (count < 2 && !text.includes("[")) return;
    event.preventDefault();
    let [top, left] = this.placeOf(event.target);
    if (count === height * width && (values.length === 1 || values.length === height)) {
      // A whole grid fills the whole grid, wherever the cursor is.
      [top, left] = [0, 0];
      if (values.length === 1) values = rows.map((_, r) => values[0].slice(r * width, (r + 1) * width));
    }
    const widest = values.reduce((most, row) => Math.max(most, row.length), 0);
    const fits = top + values.length <= height && left + widest <= width;
    this.querySelector("[role=status]").textContent = fits
      ? ""
      : `Nothing was pasted: ${values.length} by ${widest} values do not fit here. The grid is ${height} by ${width}.`;
    if (!fits) return;
    values.forEach((row, r) => row.forEach((value, c) => {
      const cell = rows[top + r][left + c];
      cell.value = value.replace(/(\d)\.$/, "$1");
      cell.dispatchEvent(new Event("input", { bubbles: true }));
    }));
  }

  // A mark belongs to the value that was sent, not to whatever is typed over it.
  unmark(input) {
    input.dataset.state = "";
    input.removeAttribute("aria-invalid");
    input.parentElement.querySelector(".quiz-state")?.remove();
  }
}

// This only deals text out into cells. The server reads each cell as a number.
function splitGrid(text, width) {
  const plain = text.replace(/\b(?:np\.\w+|tensor)\(([^()[\]]*)\)/g, "$1");
  const bracketed = [...plain.matchAll(/\[([^[\]]*)\]/g)].map((match) => match[1]);
  const lines = bracketed.length > 1 ? bracketed : (bracketed[0] ?? plain).split(/[\r\n]+/);
  return lines.filter((line) => line.trim()).map((line) => {
    if (line.includes("\t")) return line.split("\t").map((cell) => cell.trim());
    const cells = line.split(/,?\s+|;/).filter(Boolean);
    // Without spaces, commas separate cells only if that makes a whole row: 1,5 is one number.
    const packed = line.trim().split(",");
    const commas = bracketed.length || packed.length > 2 || (lines.length > 1 && packed.length === width);
    return cells.length === 1 && commas ? packed : cells;
  });
}
