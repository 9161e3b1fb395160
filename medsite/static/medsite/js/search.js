// The search box: its filters, and searching by a picture that is chosen, pasted or dropped.

import { on } from "./site.js";

const form = document.getElementById("search");
const filters = document.getElementById("filters");
const pictureForm = document.getElementById("by-picture");

// Marks and an event belong to the words that they were made for.
form.q.addEventListener("input", () => {
  for (const name of ["right", "wrong", "event"]) {
    for (const field of document.querySelectorAll(`[form="search"][name="${name}"]`)) field.remove();
  }
});

// The keys of the results would otherwise be typed into the box, and a phone's keyboard would cover them.
form.addEventListener("htmx:afterRequest", ({ detail }) => {
  const isUnchanged = form.q.value === detail.requestConfig.parameters.q;
  if (!isUnchanged || document.activeElement !== form.q || !document.querySelector(".hit")) return;
  document.getElementById("count").focus({ preventScroll: true });
});

on("click", "#show-filters", (button) => {
  filters.hidden = !filters.hidden;
  button.ariaExpanded = String(!filters.hidden);
});
filters.addEventListener("change", () => form.requestSubmit());

function searchByPicture(files) {
  pictureForm.file.files = files;
  pictureForm.action = pictureForm.action.split("?")[0] + location.search;
  pictureForm.submit();
}
const isPicture = (files) => files[0]?.type.startsWith("image/");

on("click", "#choose-picture", () => pictureForm.file.click());
pictureForm.addEventListener("change", () => searchByPicture(pictureForm.file.files));
document.addEventListener("paste", ({ clipboardData: { files } }) => isPicture(files) && searchByPicture(files));
form.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  searchByPicture(event.dataTransfer.files);
});
