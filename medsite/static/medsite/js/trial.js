// A blind trial: the clock stops at the answer, and only then is the rating asked for.

import { on } from "./site.js";

const form = document.getElementById("trial");
const shown = performance.now();

on("click", "#question button", (button) => {
  form.shows_event.value = button.value;
  form.seconds.value = (performance.now() - shown) / 1000;
  document.getElementById("question").hidden = true;
  const rating = document.getElementById("rating");
  rating.hidden = false;
  rating.focus();
});
