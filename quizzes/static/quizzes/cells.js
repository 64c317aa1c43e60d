// Cells that are typed in as a spreadsheet's are. Typing replaces a value and the arrows move on,
// until F2 or a second click opens the cell for editing.

export const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

let opened = null;

export function typeAsInSpreadsheet(grid) {
  grid.addEventListener("focusin", ({ target }) => target.select?.());
  grid.addEventListener("focusout", () => (opened = null));
  grid.addEventListener("mousedown", ({ target }) => {
    if (target === document.activeElement) opened = target;
  });
  grid.addEventListener("keydown", ({ key, target }) => {
    if (key !== "F2" || !target.matches("input")) return;
    opened = opened === target ? null : target;
    target.setSelectionRange(opened ? target.value.length : 0, target.value.length);
  });
}

export const isOpened = (input) => input === opened;

// Whether the key has somewhere to take the caret within the input's text.
export function movesCaret({ selectionStart, selectionEnd, value }, key) {
  if (key === "ArrowLeft" || key === "Home") return selectionStart > 0;
  return (key === "ArrowRight" || key === "End") && selectionEnd < value.length;
}
