// Keys, tick-all boxes, question pickers and other small behaviours that pages ask for with data attributes.
export const isTyping = (event) =>
  event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])") ||
  event.ctrlKey ||
  event.metaKey ||
  event.altKey;

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key === "Enter" && target.matches("textarea") && !event.isComposing) {
    if (event.ctrlKey || event.metaKey || (target.matches("[data-enter-submits]") && !event.shiftKey)) {
      event.preventDefault();
      target.form.requestSubmit();
    }
  }
  if (event.key === "Escape" && isTyping(event)) target.blur();
  if (isTyping(event) || event.defaultPrevented) return;
  // Enter keeps its meaning on whatever link or button has the focus.
  if (event.key === "Enter" && target.matches("a, button, summary")) return;
  const key = CSS.escape(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  const control = [...document.querySelectorAll(`[data-key~="${key}"]`)].find((each) => each.checkVisibility());
  if (!control || (event.repeat && !control.matches("[data-repeats]"))) return;
  event.preventDefault();
  control.matches("input, textarea") ? control.focus() : control.click();
});

addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  target
    .closest(".ticking")
    .querySelectorAll('[name="ticked"]')
    .forEach((box) => (box.checked = target.checked));
});

addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.closest(".toast").remove();
  if (target.matches("input[readonly]")) target.select();
  if (target.matches("[data-copy]")) {
    document.getElementById(target.dataset.copy).select();
    // `navigator.clipboard` is missing over plain HTTP, as on a classroom's network.
    if (document.execCommand("copy")) target.textContent = "Copied";
  }
});

addEventListener("focusin", async ({ target }) => {
  const list = target.list;
  if (!list?.dataset.source || list.dataset.loaded) return;
  list.dataset.loaded = "yes";
  const response = await fetch(list.dataset.source, { redirect: "error" }).catch(() => null);
  if (response?.ok) list.innerHTML = await response.text();
  else delete list.dataset.loaded;
});

addEventListener("htmx:afterSwap", ({ target }) => {
  document.querySelectorAll(".chat").forEach((chat) => (chat.scrollTop = chat.scrollHeight));
  if (target.id === "page")
    document.querySelectorAll("datalist[data-source]").forEach((list) => delete list.dataset.loaded);
});

// On a phone the tabs scroll sideways, and the current one may be out of sight.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.offsetWidth) / 2;
}
