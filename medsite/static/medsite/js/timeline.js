// The timeline. A range input lies over the lanes, so clicking, dragging and arrow keys all seek.

import { clock } from "./clock.js";
import { player, seek } from "./player.js";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const TICK_PIXELS = 70;
const NARROWEST_SECONDS = 30;

const playhead = document.getElementById("playhead");
const lanes = playhead.parentElement;
const view = lanes.parentElement;
const duration = Number(playhead.max);

function drawRuler() {
  const step = TICK_SECONDS.find((s) => (s / duration) * lanes.clientWidth >= TICK_PIXELS) ?? duration;
  const ticks = Array.from({ length: Math.ceil(duration / step - 0.5) }, (_, n) => {
    const tick = Object.assign(document.createElement("span"), { textContent: clock(n * step) });
    tick.style.left = `${(100 * n * step) / duration}%`;
    return tick;
  });
  lanes.querySelector(".ruler").replaceChildren(...ticks);
}

function keepInView() {
  const x = (playhead.value / duration) * lanes.clientWidth;
  if (x < view.scrollLeft || x > view.scrollLeft + view.clientWidth) view.scrollLeft = x - view.clientWidth / 2;
}

playhead.addEventListener("input", () => seek(Number(playhead.value)));
player.addEventListener("timeupdate", () => {
  playhead.value = player.currentTime;
  playhead.ariaValueText = clock(player.currentTime);
  keepInView();
});
document.getElementById("zoom").addEventListener("input", ({ target }) => {
  lanes.style.width = `${100 * Math.max(4, duration / NARROWEST_SECONDS) ** target.value}%`;
  keepInView();
});
new ResizeObserver(drawRuler).observe(lanes);
