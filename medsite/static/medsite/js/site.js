// What every page has: notices of failure, keyboard shortcuts, menus, confirmations and copy buttons.

const TOAST_MS = 8000;
const toast = document.getElementById("toast");
let toastTimer;

function notify(text) {
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

/** Listens on the document, so that it also serves what htmx adds later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  notify(explained ? xhr.responseText : "Something went wrong. Try again; the server's log has the cause.");
});
document.addEventListener("htmx:sendError", () => notify("Recount is not answering. Check that it is still running."));

/** The key in capitals, unless it was typed into a field or belongs to the browser. */
function shortcut(event) {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox], [type=range])");
  return typing || event.ctrlKey || event.metaKey || event.altKey ? "" : event.key.toUpperCase();
}

export function onKey(key, handle) {
  document.addEventListener("keydown", (event) => shortcut(event) === key && handle());
}

// A key presses whatever names it in aria-keyshortcuts. One that is held down must not answer a whole queue.
document.addEventListener("keydown", (event) => {
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(shortcut(event))}"]`);
  if (event.repeat || !target?.offsetParent || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (target.type === "search") target.select();
  else target.click();
});

function closeMenus(clicked) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(clicked ?? null);
}
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.querySelector(".menu[open] > summary")?.focus();
  closeMenus();
});

on("change", ".drop input", (field) => {
  const bytes = [...field.files].reduce((sum, file) => sum + file.size, 0);
  // The server hangs up on a request that is too large, and a browser then shows no reason.
  if (bytes > Number(field.dataset.mostBytes)) notify("That is too much to upload at once. Add its folder instead.");
  else if (field.files.length) field.form.requestSubmit();
});

// The end of a training reloads the page, which must not take away what somebody is typing.
on("htmx:beforeRequest", "#training", (_, event) => document.querySelector("[open] form") && event.preventDefault());

on("submit", "[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());

on("htmx:afterRequest", "[data-reset]", (form, { detail }) => detail.successful && form.reset());

on("click", "[data-copy]", async (button) => {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard is closed to a page on plain HTTP; there the selection is left ready to copy.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.textContent = "Copied";
});
