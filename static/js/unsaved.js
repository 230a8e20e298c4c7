// Marks the edits that are not saved yet, and sees that none is lost or left out of a training.
import { fieldsOf, isEdited, twinOf } from "./fields.js";

const saving = new Set();
const editedForms = () =>
  [...document.querySelectorAll("form[data-guard]")].filter((form) => fieldsOf(form).some(isEdited));

function mark() {
  const edited = editedForms();
  for (const form of document.querySelectorAll("form[data-guard]"))
    form.toggleAttribute("data-unsaved", edited.includes(form));
}

function save(form) {
  return new Promise((resolve) => {
    if (!form.reportValidity()) return resolve(false);
    form.addEventListener("htmx:afterRequest", ({ detail }) => resolve(detail.successful), { once: true });
    if (!saving.has(form)) form.requestSubmit();
  });
}

/** Edits of what exists are saved. A form that would add something is only marked: it may be half written. */
async function saveEdits() {
  for (const form of editedForms()) {
    if (fieldsOf(form).some((field) => isEdited(field) && twinOf(field)) && !(await save(form))) return false;
  }
  return true;
}

for (const name of ["input", "change", "htmx:afterSettle", "htmx:afterRequest"]) addEventListener(name, mark);

addEventListener("htmx:beforeRequest", ({ detail }) => saving.add(detail.elt));
addEventListener("htmx:afterRequest", ({ detail }) => saving.delete(detail.requestConfig.elt));

addEventListener("htmx:confirm", async (event) => {
  if (!event.detail.elt.matches("[data-saves-first]") || !editedForms().length) return;
  event.preventDefault();
  if (await saveEdits()) event.detail.issueRequest(true);
});

addEventListener("beforeunload", (event) => editedForms().some((form) => !saving.has(form)) && event.preventDefault());

// After Back, a browser may show the page from memory, or type old text into it again.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("pagehide", () =>
  document.querySelectorAll("form").forEach((form) => form.setAttribute("autocomplete", "off")),
);
