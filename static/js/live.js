// Signs each request, and shows its failure beside the form that sent it.
import { csrfToken } from "./dom.js";

const OFFLINE = "This was not saved: the server cannot be reached. Your text is still here, so try again in a moment.";
const FAULTS = {
  403: "You are not allowed to do that, or you have been signed out. Your text is still here.",
  404: "That no longer exists: someone may have deleted or merged it. Your text is still here.",
  413: "That is too large to upload.",
};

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
});
addEventListener("htmx:sendError", ({ detail }) => detail.requestConfig.verb === "post" && showError(detail.elt, OFFLINE));
addEventListener("htmx:responseError", ({ detail: { xhr, elt } }) => {
  const refusal = xhr.getResponseHeader("Content-Type") === "application/json" ? JSON.parse(xhr.responseText) : {};
  showError(elt, refusal.message ?? FAULTS[xhr.status] ?? "Something went wrong, and this was not saved.");
  // After a clash, the next save knowingly replaces the other author's text.
  for (const [name, value] of Object.entries(refusal.current ?? {})) elt.closest("form").elements[`was_${name}`].value = value;
});

// A preview must not outlive its files, and the same file, once corrected, must be chosen afresh.
addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (!elt.matches("form[data-uploads]")) return;
  if (!successful) document.getElementById("preview").replaceChildren();
  elt.querySelectorAll("[type=file]").forEach((field) => (field.onclick = () => (field.value = "")));
});
