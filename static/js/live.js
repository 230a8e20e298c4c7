// Signs each request, and sees that its answer, or its failure, reaches the page.
import { csrfToken, element } from "./dom.js";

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
}

/** One save's answer may replace the form of another that is still under way. Out of the document, that form would
 * inherit no attributes and its events would reach nobody, so it comes back unseen while its answer is handled. */
function followIfReplaced(request) {
  const { elt } = request.requestConfig;
  request.xhr.addEventListener("readystatechange", () => {
    if (request.xhr.readyState !== XMLHttpRequest.DONE) return;
    if (!request.target.isConnected) request.target = document.getElementById(request.target.id) ?? request.target;
    if (elt.isConnected) return;
    const holder = Object.assign(element("div", "", elt.getRootNode()), { hidden: true });
    document.body.append(holder);
    request.xhr.addEventListener("loadend", () => holder.remove());
  });
}

addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrfToken()));
addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.requestConfig.verb !== "post") return;
  document.querySelectorAll(".form-error").forEach((note) => note.remove());
  followIfReplaced(detail);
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
