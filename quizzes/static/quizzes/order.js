// A list that is reordered with buttons, which suit a keyboard and a thumb alike.

export class QuizOrder extends HTMLElement {
  constructor() {
    super();
    this.addEventListener("click", ({ target }) => {
      if (target.dataset.move) this.move(target, target.dataset.move);
    });
    this.addEventListener("input", ({ target }) => this.arrange(target.value.split(",")));
    this.addEventListener("keydown", (event) => {
      const direction = { ArrowUp: "up", ArrowDown: "down" }[event.key];
      if (!direction || !event.target.dataset.move) return;
      event.preventDefault();
      this.move(event.target, direction);
    });
  }

  // Follows the hidden input, where something else has set it.
  arrange(positions) {
    const list = this.querySelector("ol");
    positions.forEach((position, place) => {
      const item = [...list.children].find((each) => each.dataset.position === position);
      if (item && item !== list.children[place]) list.children[place].before(item);
    });
  }

  move(button, direction) {
    const item = button.closest("li");
    // The neighbour is what moves, since moving the item would take the focus from its button.
    if (direction === "up" && item.previousElementSibling) item.after(item.previousElementSibling);
    if (direction === "down" && item.nextElementSibling) item.before(item.nextElementSibling);
    const items = [...item.parentElement.children];
    const input = this.querySelector("input");
    input.value = items.map((each) => each.dataset.position).join(",");
    input.dispatchEvent(new Event("input", { bubbles: true }));
    this.querySelector("[role=status]").textContent =
      `${item.firstElementChild.textContent}: place ${items.indexOf(item) + 1} of ${items.length}`;
  }
}
