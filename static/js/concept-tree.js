// Dragging a concept's name onto another row moves it there. A concept's own page does the same with a keyboard.
let dragged = null;
const rowOf = (event) => event.target.closest?.(".branch");
const mark = (row) =>
  document.querySelectorAll(".branch").forEach((each) => each.classList.toggle("drop-target", each === row));

addEventListener("dragstart", (event) => (dragged = event.target.matches?.(".branch a") ? rowOf(event) : null));
addEventListener("dragend", () => mark((dragged = null)));
addEventListener("dragover", (event) => {
  const row = dragged && rowOf(event) !== dragged ? rowOf(event) : null;
  mark(row);
  if (row) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (!dragged || !rowOf(event)) return;
  event.preventDefault();
  const values = { under: rowOf(event).dataset.concept, out_of: dragged.dataset.parent };
  htmx.ajax("post", dragged.dataset.move, { source: dragged, target: "#page", select: "#page", values });
});
