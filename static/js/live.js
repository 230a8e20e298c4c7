// Signs each request, and sees that its answer, or its failure, reaches the page.
import { csrfToken, element } from "./dom.js";
import { fieldsOf, isEdited, isField, stateOf } from "./fields.js";
import { morph } from "./morph.js";

const OFFLINE = "This was not saved: the server cannot be reached. Your text is still here, so try again in a moment.";
const FAULTS = {
  403: "You are not allowed to do that, or you have been signed out. Your text is still here.",
  404: "That no longer exists: someone may have deleted or merged it. Your text is still here.",
  413: "That is too large to upload.",
};

function showError(source, message) {
  const form = source.closest("form");
  const note = element("p", "note bad form-error", message);
  note.setAttribute("role", "alert");
  if (form?.checkVisibility()) (form.querySelector(".when-ticked") ?? form).append(note);
  else document.getElementById("messages").replaceChildren(note);
  note.scrollIntoView({ block: "nearest" });
  return note;
}

function offerChoices(note, choices, { elt, path, formData }) {
  const answer = (label, act) => Object.assign(element("button", "small", label), { type: "button", onclick: act });
  const buttons = Object.entries(choices).map(([confirmed, label]) =>
    answer(label, () => {
      const values = Object.fromEntries([...formData.keys()].map((name) => [name, formData.getAll(name)]));
      // It has been asked for once already.
      elt.removeAttribute("hx-confirm");
      htmx.ajax("post", path, { source: elt, select: "#page", values: { ...values, confirmed } });
    }),
  );
  note.classList.replace("bad", "warn");
  note.append(
    element(
      "span",
      "row",
      ...buttons,
      answer("Cancel", () => note.remove()),
    ),
  );
}

let answered = null;

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    // A refusal stays in sight until its own form is sent again.
    const notes = [...target.querySelectorAll(".form-error")].map((note) => [note.parentElement, note]);
    if (fragment.firstElementChild) morph(target, fragment.firstElementChild, answered?.sent ?? new Map());
    notes.forEach(([parent, note]) => parent.append(note));
    return [target];
  },
});

addEventListener("htmx:beforeSwap", ({ detail }) => {
  answered = detail.requestConfig ?? answered;
  // htmx looks above the button for how to swap. It may have left the page by now, or be about to, as Undo is.
  answered?.elt.setAttribute("hx-ext", "morph");
  if (answered?.elt.isConnected === false) answered.inherited?.forEach((pair) => answered.elt.setAttribute(...pair));
});

addEventListener("htmx:afterRequest", ({ detail: { requestConfig, successful } }) => {
  const { elt, sent } = requestConfig;
  if (!successful || !sent) return;
  if (elt.matches("form[data-clear]")) sent.forEach((state, field) => field.value === state && (field.value = ""));
  if (elt.contains(document.activeElement)) document.getElementById(elt.dataset.thenFocus)?.focus();
  // The fresh page lists the results of the search as it stood when the save began.
  const search = document.querySelector("[role=search][hx-get]");
  if (search && fieldsOf(search).some(isEdited)) search.requestSubmit();
});

addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrfToken()));
addEventListener("htmx:beforeRequest", ({ detail }) => {
  detail.requestConfig.inherited = ["hx-swap", "hx-select", "hx-select-oob"]
    .map((name) => [name, detail.elt.closest(`[${name}]`)?.getAttribute(name)])
    .filter(([, value]) => value);
  if (detail.requestConfig.verb !== "post") return;
  const form = detail.elt.form ?? detail.elt;
  for (const place of [form, document.getElementById("messages")]) place.querySelector(".form-error")?.remove();
  const fields = form.elements ? fieldsOf(form) : [form].filter(isField);
  detail.requestConfig.sent = new Map(fields.map((field) => [field, stateOf(field)]));
});
addEventListener(
  "htmx:sendError",
  ({ detail }) => detail.requestConfig.verb === "post" && showError(detail.elt, OFFLINE),
);
addEventListener("htmx:responseError", ({ detail: { xhr, elt, requestConfig } }) => {
  const refusal = xhr.getResponseHeader("Content-Type") === "application/json" ? JSON.parse(xhr.responseText) : {};
  const note = showError(elt, refusal.message ?? FAULTS[xhr.status] ?? "Something went wrong, and this was not saved.");
  if (Object.keys(refusal.choices ?? {}).length) offerChoices(note, refusal.choices, requestConfig);
  if (refusal.sign_in) {
    const link = Object.assign(element("a", "", "Sign in, in another tab"), {
      href: refusal.sign_in,
      target: "_blank",
    });
    note.append(" ", link, ", and then save again here.");
  }
  // After a clash, the next save knowingly replaces the other author's text.
  for (const [name, value] of Object.entries(refusal.current ?? {}))
    elt.closest("form").elements[`was_${name}`].value = value;
});

// A preview must not outlive its files, and the same file, once corrected, must be chosen afresh.
addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (!elt.matches("form[data-uploads]")) return;
  if (!successful) document.getElementById("preview").replaceChildren();
  elt.querySelectorAll("[type=file]").forEach((field) => (field.onclick = () => (field.value = "")));
});
