// After each save the page is swapped for a fresh one. This carries over whatever the author had not saved yet.
const FIELDS = "form :is(input:not([type=hidden], [type=file]), textarea, select)";

const isBox = (field) => field.type === "checkbox" || field.type === "radio";
const stateOf = (field) => (isBox(field) ? field.checked : field.value);
const fieldsIn = (root) => [...root.querySelectorAll(FIELDS)];
const twinOf = (field) => field.form.elements[`was_${field.name}`];

function firstStateOf(field) {
  if (field.options) return (field.querySelector("[selected]") ?? field.options[0])?.value ?? "";
  return isBox(field) ? field.defaultChecked : field.defaultValue;
}
const isEdited = (field) => stateOf(field) !== firstStateOf(field);

// Each is the same for an element and for its successor in the fresh page.
const formKeyOf = (form) => JSON.stringify(["hx-post", "hx-get", "id"].map((name) => form.getAttribute(name)));
const keyOf = (field) => JSON.stringify([formKeyOf(field.form), field.name, isBox(field) && field.value]);

function remember(page, { elt, sent }) {
  const isSenders = (field) => formKeyOf(field.form) === formKeyOf(elt.form ?? elt);
  const wasSaved = (field) => isSenders(field) && sent.get(keyOf(field)) === stateOf(field);
  const unsaved = fieldsIn(page).filter((field) => isEdited(field) && !wasSaved(field));
  const active = fieldsIn(page).find((field) => field === document.activeElement);
  const movedOn = active && !isSenders(active);
  return {
    fields: unsaved.map((field) => [keyOf(field), stateOf(field), twinOf(field)?.value]),
    open: [...page.querySelectorAll("details[id][open]")].map((details) => details.id),
    cursor: active && [keyOf(active), active.selectionStart, active.selectionEnd],
    next: movedOn ? null : elt.dataset.thenFocus,
  };
}

function restore(page, { fields, open, cursor, next }) {
  const fresh = new Map(fieldsIn(page).map((field) => [keyOf(field), field]));
  for (const [key, state, was] of fields) {
    const field = fresh.get(key);
    if (!field) continue;
    field[isBox(field) ? "checked" : "value"] = state;
    if (twinOf(field)) twinOf(field).value = was;
  }
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  const [key, start, end] = cursor ?? [];
  fresh.get(key)?.focus({ preventScroll: true });
  if (Number.isInteger(start)) fresh.get(key)?.setSelectionRange(start, end);
  document.getElementById(next)?.focus();
  // The fresh page lists the results of the search as it stood when the save began.
  const search = page.querySelector("[role=search][hx-get]");
  if (search && fieldsIn(search).some(isEdited)) search.requestSubmit();
}

let kept = null;
addEventListener("htmx:beforeRequest", ({ detail }) => {
  detail.requestConfig.sent = new Map(fieldsIn(detail.elt.form ?? detail.elt).map((field) => [keyOf(field), stateOf(field)]));
});
addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id === "page" && detail.shouldSwap) kept = remember(detail.target, detail.requestConfig);
});
addEventListener("htmx:afterSettle", () => {
  if (kept) restore(document.getElementById("page"), kept);
  kept = null;
});
addEventListener("htmx:afterRequest", ({ detail: { elt, successful, requestConfig } }) => {
  if (!successful || !elt.matches("form[data-clear]")) return;
  for (const field of fieldsIn(elt)) if (requestConfig.sent.get(keyOf(field)) === field.value) field.value = "";
});

addEventListener("beforeunload", (event) => {
  const guarded = [...document.querySelectorAll("form[data-guard]:not(.htmx-request)")];
  if (guarded.flatMap(fieldsIn).some(isEdited)) event.preventDefault();
});
