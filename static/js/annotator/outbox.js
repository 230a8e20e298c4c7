// Decisions and their undoing wait in the browser's storage, in order, until the server has them.
// So neither an outage nor a reload loses one.
import { byId, post, Refused } from "../dom.js";

const RETRY_MS = 2000;
const NOTE = "annotator-note";
const { decide, outbox: prefix } = byId("annotator").dataset;
const queue = Object.keys(localStorage)
  .filter((key) => key.startsWith(prefix))
  .sort()
  .map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)), isInherited: true }));
let sending = false;
let failing = false;
let serial = 0;

export const unsavedTurns = () => queue.flatMap((entry) => (entry.isWithdrawn ? [] : entry.body.turns));

export function warn(message) {
  Object.assign(byId("unsaved"), { textContent: message, hidden: !message });
}

function store({ key, body, undo, undoQuestion, isWithdrawn }) {
  localStorage.setItem(key, JSON.stringify({ body, undo, undoQuestion, isWithdrawn }));
}

function enqueue(entry) {
  entry.key = `${prefix}${Date.now()}:${String(serial++).padStart(6, "0")}`;
  store(entry);
  queue.push(entry);
  if (failing) warnOfUnsaved();
  flush();
  return entry;
}

/** Calls `onSaved` with the server's answer, however long that takes, or `onRefused` with its reason. */
export const save = (body, onSaved, onRefused) => enqueue({ body, onSaved, onRefused });

/** Takes back what `save` returned, whether it waits, is on its way or is saved. */
export function withdraw(entry) {
  const place = queue.indexOf(entry);
  entry.isWithdrawn = true;
  if (place === 0) store(entry);
  else if (place > 0) localStorage.removeItem(queue.splice(place, 1)[0].key);
  else if (entry.undo)
    enqueue({ undo: entry.undo, undoQuestion: entry.undoQuestion, isWithdrawn: true, onUndone: entry.onUndone });
  if (failing) warnOfUnsaved();
}

function warnOfUnsaved() {
  const count = queue.length === 1 ? "1 decision is" : `${queue.length} decisions are`;
  warn(
    `${count} not saved yet: the server cannot be reached, or you were signed out. They are kept in this browser, and saved as soon as possible.`,
  );
}

async function send(entry) {
  // The tab that made it may still be open, and have sent it meanwhile.
  if (entry.isInherited && !(entry.key in localStorage)) return;
  if (!entry.undo) {
    const answer = await post(decide, entry.body);
    Object.assign(entry, { undo: answer.undo, undoQuestion: answer.undo_question });
    if (entry.isWithdrawn) store(entry);
    else entry.onSaved?.(answer);
  }
  if (!entry.isWithdrawn || !entry.undo) return;
  await post(entry.undo, {});
  // The question that it made goes too, unless other turns use it by now.
  if (entry.undoQuestion) await post(entry.undoQuestion, {}).catch(() => null);
  entry.onUndone?.();
}

function reportRefusal(entry, reason) {
  if (!entry.isWithdrawn) (entry.onRefused ?? warn)(reason);
  else if (entry.undo) {
    // The page shows it as undone, so only a fresh one agrees with the database.
    sessionStorage.setItem(NOTE, `A decision was not undone. ${reason}`);
    location.reload();
  }
}

async function flush() {
  if (sending) return;
  sending = true;
  while (queue.length) {
    const error = await send(queue[0]).catch((error) => error);
    if (error && !(error instanceof Refused)) {
      failing = true;
      warnOfUnsaved();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
      continue;
    }
    const entry = queue.shift();
    localStorage.removeItem(entry.key);
    if (failing) warn("");
    failing = false;
    if (error) reportRefusal(entry, error.message);
    dispatchEvent(new Event("sent"));
  }
  sending = false;
}

addEventListener("beforeunload", (event) => failing && event.preventDefault());
warn(sessionStorage.getItem(NOTE) ?? "");
sessionStorage.removeItem(NOTE);
flush();
