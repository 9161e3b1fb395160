// The player. Anything with data-start and data-end is a span of the video: it can be played, and is marked as it passes.

import { attach } from "../stream.js";
import { on } from "./site.js";

export const player = document.getElementById("player");
const boxes = document.getElementById("boxes");

/** What is left to play of the evidence, as [start, end]. Empty when the video plays freely. */
let queue = [];

const spanOf = (element) => [Number(element.dataset.start), Number(element.dataset.end)];

/** Whether the sound is off only because the browser would not start with it. */
let silenced = false;

async function play() {
  if (silenced && navigator.userActivation?.hasBeenActive) player.muted = silenced = false;
  try {
    await player.play();
  } catch (refusal) {
    // Before any click, a browser plays only without sound.
    if (refusal.name !== "NotAllowedError" || player.muted) return;
    player.muted = silenced = true;
    player.play().catch(() => {});
  }
}

export function seek(time) {
  queue = [];
  player.currentTime = time;
}

/** Plays each span once, in order and with overlaps joined, then pauses. */
async function playSpans(spans) {
  await ready;
  queue = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = queue.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else queue.push([start, end]);
  }
  if (!queue.length) return;
  player.currentTime = queue[0][0];
  play();
}

const playEvidence = () => playSpans([...document.querySelectorAll(".evidence > li")].map(spanOf));

// Checked at every frame, because "timeupdate" comes up to a quarter of a second late.
function followQueue() {
  if (queue.length && !player.seeking && player.currentTime >= queue[0][1]) {
    queue.shift();
    if (queue.length) player.currentTime = queue[0][0];
    else player.pause();
  }
}
function everyFrame() {
  followQueue();
  if (!player.paused) requestAnimationFrame(everyFrame);
}

function markPassing() {
  const now = [];
  for (const element of document.querySelectorAll("li[data-end]")) {
    const [start, end] = spanOf(element);
    const passing = start <= player.currentTime && player.currentTime < end;
    element.classList.toggle("now", passing);
    if (passing && element.dataset.box) now.push(element);
  }
  boxes.setAttribute("viewBox", `0 0 ${player.videoWidth} ${player.videoHeight}`);
  boxes.replaceChildren(...now.map(box));
}

function box(element) {
  const [left, top, right, bottom] = element.dataset.box.split(" ").map(Number);
  const { videoWidth: w, videoHeight: h } = player;
  const rectangle = document.createElementNS(boxes.namespaceURI, "rect");
  const place = { x: left * w, y: top * h, width: (right - left) * w, height: (bottom - top) * h };
  for (const [name, value] of Object.entries(place)) rectangle.setAttribute(name, value);
  rectangle.classList.toggle("observed", element.matches(".evidence > li"));
  return rectangle;
}

player.addEventListener("play", everyFrame);
player.addEventListener("timeupdate", () => {
  followQueue(); // a hidden tab draws no frames
  markPassing();
});
player.addEventListener("seeking", () => {
  const [start, end] = queue[0] ?? [];
  const SLACK = 0.1; // a browser may round the time that it was given
  if (player.currentTime < start - SLACK || player.currentTime > end + SLACK) queue = [];
});
player.addEventListener("unplayable", ({ detail }) => {
  Object.assign(document.getElementById("unplayable"), { textContent: detail, hidden: false });
});

on("click", "#play-evidence", playEvidence);
on("click", "[data-play]", (button) => playSpans([spanOf(button.closest("[data-start]"))]));
on("click", "[data-seek]", (button) => {
  seek(spanOf(button.closest("[data-start]"))[0]);
  play();
});
on("click", "[data-play], [data-seek], #play-evidence", () => player.scrollIntoView({ block: "nearest" }));
on("change", "#show-boxes", (choice) => boxes.toggleAttribute("hidden", !choice.checked));

on("click", "[data-step]", (button) => seek(Math.max(0, player.currentTime + Number(button.dataset.step))));
on("click", "#play-or-pause", () => (player.paused ? play() : player.pause()));

const { source, start, autoplay } = player.dataset;
const ready = source ? attach(player, source) : new Promise(() => {});
ready.then(() => {
  if (Number(start)) seek(Number(start));
  if (autoplay === "evidence") playEvidence();
  if (autoplay === "start") play();
});
