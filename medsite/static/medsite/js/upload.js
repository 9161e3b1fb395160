// The progress of an upload.

import { on } from "./site.js";

on("htmx:xhr:progress", "#upload", (form, { detail }) => {
  const bar = form.querySelector("progress");
  bar.hidden = false;
  if (detail.total) bar.value = detail.loaded / detail.total;
});
on("htmx:afterRequest", "#upload", (form) => {
  form.querySelector("progress").hidden = true;
  form.reset();
});
