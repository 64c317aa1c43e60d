// Tells the server which part of a lesson is being read, so that the home page can lead back to it.

import { request } from "./server.js";

const SETTLE_MS = 1000;

const lesson = document.querySelector("[data-bookmark]");
lesson.querySelectorAll(":scope > :is(h2, h3)").forEach((heading, index) => {
  heading.id = `section-${index + 1}`;
});
// The browser may have looked for the address's anchor before the headings had ids.
const [navigation] = performance.getEntriesByType("navigation");
if (navigation?.type === "navigate") document.getElementById(location.hash.slice(1))?.scrollIntoView();

let saved, timer;

function save() {
  const passed = (element) => element.getBoundingClientRect().top < innerHeight / 3;
  const anchor = [...lesson.querySelectorAll(":scope > [id]")].findLast(passed)?.id ?? "";
  if (anchor === saved) return;
  saved = anchor;
  // A bookmark is not worth interrupting the reader for: the next scroll tries again.
  request(lesson.dataset.bookmark, { anchor }).catch(() => (saved = undefined));
}

addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(save, SETTLE_MS);
});
save();
