// The page holds the preview for every setting; the slider shows one.
addEventListener("input", ({ target }) => {
  if (!target.matches("[data-slider]")) return;
  document.getElementById("allowed").value = target.value;
  for (const preview of document.querySelectorAll("[data-percent]"))
    preview.hidden = preview.dataset.percent !== target.value;
});
