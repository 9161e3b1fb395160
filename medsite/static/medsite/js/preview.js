// A thumbnail plays its span, without sound, while the pointer or the keyboard rests on it.

import { attach, detach } from "../stream.js";
import { on } from "./site.js";

// Long enough that a pointer passing over a page of thumbnails starts none of them.
const REST_MS = 250;

let current = null;

function stop() {
  if (!current) return;
  clearTimeout(current.timer);
  detach(current.video);
  current.video.remove();
  current = null;
}

async function play(thumb, video) {
  const { preview, start, end } = thumb.dataset;
  const rewind = () => (video.currentTime = Number(start));
  video.addEventListener("playing", () => current?.video === video && thumb.append(video), { once: true });
  video.addEventListener("timeupdate", () => video.currentTime >= Number(end) && rewind());
  await attach(video, preview);
  if (current?.video !== video) return detach(video);
  rewind();
  // A preview that cannot play leaves its thumbnail, and the video's page says why.
  video.play().catch(() => {});
}

function begin(thumb) {
  if (current?.thumb === thumb || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  stop();
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, loop: true });
  current = { thumb, video, timer: setTimeout(() => play(thumb, video), REST_MS) };
}

on("pointerover", "[data-preview]", (thumb, event) => event.pointerType === "mouse" && begin(thumb));
on("pointerout", "[data-preview]", (thumb, event) => thumb.contains(event.relatedTarget) || stop());
on("focusin", "a:has([data-preview])", (link) => begin(link.querySelector("[data-preview]")));
on("focusout", "a:has([data-preview])", stop);
document.addEventListener("htmx:beforeSwap", stop);
