// The forms of a video's page that take their time from the player, and the transcript's search.

import { clock } from "./clock.js";
import { player } from "./player.js";
import { on } from "./site.js";

player.addEventListener("timeupdate", () => {
  for (const field of document.querySelectorAll("[data-now]")) field.value = player.currentTime.toFixed(2);
});
on("click", "[data-stamp]", (button) => (button.form[button.dataset.stamp].value = clock(player.currentTime, 2)));

const dialog = document.getElementById("correction");
on("click", "[data-correct]", (button) => {
  const line = button.closest("li");
  const { start, end, text } = dialog.querySelector("form").elements;
  [start.value, end.value] = [line.dataset.start, line.dataset.end];
  text.value = line.querySelector(".words").textContent.replace(/\s+/g, " ");
  dialog.showModal();
});
on("click", "[data-close]", () => dialog.close());
on("htmx:afterRequest", "#correction form", (_, { detail }) => detail.successful && dialog.close());

const folded = (text) => text.normalize("NFD").replace(/\p{Mn}/gu, "").replace(/\s+/g, " ").toLowerCase();

function find() {
  const wanted = folded(document.getElementById("find").value).trim();
  let count = 0;
  for (const line of document.querySelectorAll(".transcript > li")) {
    line.hidden = !folded(line.querySelector(".words").textContent).includes(wanted);
    count += !line.hidden;
  }
  document.getElementById("found").textContent = wanted && `${count || "No"} line${count === 1 ? "" : "s"}`;
}
on("input", "#find", find);

let scrolled = 0;
on("htmx:beforeSwap", "#transcript", (box) => (scrolled = box.querySelector("ol")?.scrollTop ?? 0));
on("htmx:afterSwap", "#transcript", (box) => {
  find();
  box.querySelector("ol").scrollTop = scrolled;
});

// The transcript follows the video, unless somebody is reading or working in it.
player.addEventListener("timeupdate", () => {
  const line = document.querySelector(".transcript:not(:hover, :focus-within) > .now");
  if (line && !dialog?.open) line.parentElement.scrollTop = line.offsetTop - line.parentElement.clientHeight / 3;
});
