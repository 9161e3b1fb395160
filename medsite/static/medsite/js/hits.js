// Going through results by keyboard.

import { onKey } from "./site.js";

const hits = () => [...document.querySelectorAll(".hit")];
const focused = () => document.activeElement.closest(".hit");

function goTo(place) {
  const hit = hits().slice(0, Math.max(0, place) + 1).at(-1);
  hit?.querySelector("h3 a").focus({ preventScroll: true });
  hit?.scrollIntoView({ block: "nearest" });
}

/** Where the reader was when they marked a result. Re-ranking replaces the list, and may take that result away. */
let marked = null;

function mark(selector) {
  if (!focused()) return;
  const button = focused().querySelector(`.judge ${selector}`);
  marked = { id: button.id, place: hits().indexOf(focused()) };
  button.click();
}

document.addEventListener("htmx:afterSettle", () => {
  if (!marked) return;
  const place = hits().indexOf(document.getElementById(marked.id)?.closest(".hit"));
  goTo(marked.id.startsWith("right") && place >= 0 ? place : marked.place);
  marked = null;
});

onKey("J", () => goTo(hits().indexOf(focused()) + 1));
onKey("K", () => goTo(hits().indexOf(focused()) - 1));
onKey("Y", () => mark(".yes"));
onKey("N", () => mark(".no"));
