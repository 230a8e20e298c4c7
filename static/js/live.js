// After each save the page is swapped for a fresh one. This keeps what the author had typed, and shows failures in place.
import { csrfToken } from "./dom.js";

const OFFLINE = "This was not saved: the server cannot be reached. Your text is still here, so try again in a moment.";
const FAULTS = {
  403: "You are not allowed to do that, or you have been signed out. Your text is still here.",
  404: "That no longer exists: someone may have deleted or merged it. Your text is still here.",
  413: "That is too large to upload.",
};
const TYPED = "input:not([type=hidden], [type=checkbox], [type=radio], [type=file]), textarea";

const formKey = (form) => form.getAttribute("hx-post") + " " + (form.getAttribute("id") ?? "");
const isEdited = (field) => field.form && field.value !== field.defaultValue;
const postingForms = () => [...document.querySelectorAll("#page form[hx-post]")];

function showError(source, message) {
  const form = source.closest("form");
  const note = Object.assign(document.createElement("p"), { className: "note bad form-error", textContent: message });
  note.setAttribute("role", "alert");
  if (form?.checkVisibility()) (form.querySelector(".when-ticked") ?? form).append(note);
  else document.getElementById("messages").replaceChildren(note);
  note.scrollIntoView({ block: "nearest" });
}

addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrfToken()));
addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.requestConfig.verb === "post") document.querySelectorAll(".form-error").forEach((note) => note.remove());
  detail.requestConfig.sent = new Map([...document.querySelectorAll(TYPED)].map((field) => [field, field.value]));
});
addEventListener("htmx:sendError", ({ detail }) => detail.requestConfig.verb === "post" && showError(detail.elt, OFFLINE));
addEventListener("htmx:responseError", ({ detail: { xhr, elt } }) => {
  const refusal = xhr.getResponseHeader("Content-Type") === "application/json" ? JSON.parse(xhr.responseText) : {};
  showError(elt, refusal.message ?? FAULTS[xhr.status] ?? "Something went wrong, and this was not saved.");
  // After a clash, the next save knowingly replaces the other author's text.
  for (const [name, value] of Object.entries(refusal.current ?? {})) elt.closest("form").elements[`was_${name}`].value = value;
});

let kept = null;
addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "page" || !detail.shouldSwap) return;
  const { elt, sent } = detail.requestConfig;
  const wasSaved = (field) => field.form === (elt.form ?? elt) && sent.get(field) === field.value;
  const unsaved = [...detail.target.querySelectorAll(TYPED)].filter((field) => isEdited(field) && !wasSaved(field));
  kept = {
    fields: unsaved.map((field) => [formKey(field.form), field.name, field.value, field.form.elements[`was_${field.name}`]?.value]),
    open: [...detail.target.querySelectorAll("details[id][open]")].map((details) => details.id),
    focus: elt.dataset.thenFocus,
  };
});
addEventListener("htmx:afterSwap", () => {
  document.querySelectorAll(".chat").forEach((chat) => (chat.scrollTop = chat.scrollHeight));
  if (!kept) return;
  const forms = new Map(postingForms().map((form) => [formKey(form), form]));
  for (const [key, name, value, was] of kept.fields) {
    const fields = forms.get(key)?.elements;
    if (fields?.[name]) fields[name].value = value;
    if (fields?.[`was_${name}`]) fields[`was_${name}`].value = was;
  }
  for (const id of kept.open) document.getElementById(id)?.setAttribute("open", "");
  document.getElementById(kept.focus)?.focus();
  kept = null;
  delete document.getElementById("question-options")?.dataset.loaded;
});
addEventListener("htmx:afterRequest", ({ detail: { elt, successful, requestConfig } }) => {
  if (!successful || !elt.matches("form[data-clear]")) return;
  for (const field of elt.querySelectorAll(TYPED)) if (requestConfig.sent.get(field) === field.value) field.value = "";
});

addEventListener("beforeunload", (event) => {
  const fields = document.querySelectorAll(`form[data-guard]:not(.htmx-request) :is(${TYPED})`);
  if ([...fields].some(isEdited)) event.preventDefault();
});

// A preview must not outlive its files, and the same file, once corrected, must be chosen afresh.
addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (!elt.matches("form[data-uploads]")) return;
  if (!successful) document.getElementById("preview").replaceChildren();
  elt.querySelectorAll("[type=file]").forEach((field) => (field.onclick = () => (field.value = "")));
});
