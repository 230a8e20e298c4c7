// Brings a part of the page up to date by changing only what differs. A field that is being edited is left as it is.
import { givenStateOf, isBox, isEdited, isField, setState, stateOf, twinOf } from "./fields.js";

/** `sent` has what each field held when it was sent to be saved. */
export function morph(target, fresh, sent) {
  const focused = document.activeElement;
  const fields = [target, ...target.querySelectorAll("*")].filter(isField);
  const edits = fields
    .filter((field) => (sent.has(field) ? sent.get(field) !== stateOf(field) : isEdited(field)))
    .map((field) => ({ field, state: stateOf(field), was: twinOf(field)?.value }));
  const withId = new Map([...target.querySelectorAll("[id]")].map((each) => [each.getAttribute("id"), each]));
  morphElement(target, fresh, { withId, editing: new Set(edits.map(({ field }) => field)) });
  for (const { field, state, was } of edits) {
    setState(field, state);
    // The twin still says what this author saw, so that a colleague's change is a clash, and is not overwritten.
    if (twinOf(field) && !sent.has(field) && isEdited(field)) twinOf(field).value = was;
  }
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

function morphElement(old, fresh, context) {
  // Whether a section is open is the reader's choice.
  const isOurs = (name) => name === "open" && old.matches("details");
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && !isOurs(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isOurs(name)) old.setAttribute(name, value);
  }
  morphChildren(old, fresh, context);
  if (isField(old) && !context.editing.has(old)) setState(old, givenStateOf(old));
}

function morphChildren(parent, fresh, context) {
  const candidates = Map.groupBy(parent.childNodes, keyOf);
  const children = [...fresh.childNodes].map((node) => {
    // A row that has moved to another section is still the same row.
    const id = node.getAttribute?.("id");
    const moved = context.withId.get(id);
    context.withId.delete(id);
    const old =
      candidates.get(keyOf(node))?.shift() ?? (moved?.nodeName === node.nodeName && !moved.contains(parent) && moved);
    if (!old || node.matches?.("[hx-trigger=load]")) return adopt(node, context);
    if (old instanceof Element && !old.matches("[data-keep]")) morphElement(old, node, context);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    return old;
  });
  const wanted = new Set(children);
  for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
  children.forEach(
    (node, place) => node === parent.childNodes[place] || parent.insertBefore(node, parent.childNodes[place]),
  );
}

/** A new element may hold rows that were elsewhere before. */
function adopt(node, context) {
  if (!(node instanceof Element) || !node.querySelector("[id]")) return node;
  const shell = document.importNode(node, false);
  morphChildren(shell, node, context);
  return shell;
}

const NAMED = "[id], [hx-post], [name], [href]";

/** The same for a node and for its successor. A row with no name of its own goes by the first thing in it that has. */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const named =
    node.matches(NAMED) || !node.matches("li, tr, label, fieldset") ? node : (node.querySelector(NAMED) ?? node);
  const value = isBox(named) || named.matches("button") ? named.getAttribute("value") : "";
  const names =
    named.getAttribute("id") ?? ["hx-post", "name", "href"].map((name) => named.getAttribute(name)).join(" ");
  return `${node.nodeName} ${names} ${value} ${names.trim() ? "" : node.classList[0]}`;
}
