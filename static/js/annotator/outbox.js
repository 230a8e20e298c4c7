// Decisions wait in the browser's storage until the server has them, so neither an outage nor a reload loses one.
import { byId, post, Refused } from "../dom.js";

const RETRY_MS = 2000;
const { decide, outbox: prefix } = byId("annotator").dataset;
const queue = Object.keys(localStorage)
  .filter((key) => key.startsWith(prefix))
  .sort()
  .map((key) => ({ key, body: JSON.parse(localStorage.getItem(key)), resolve() {}, reject: (error) => warn(error.message) }));
let sending = false;
let failing = false;
let serial = 0;

export const unsavedTurns = () => queue.flatMap((entry) => entry.body.turns);

export function warn(message) {
  Object.assign(byId("unsaved"), { textContent: message, hidden: !message });
}

/** Resolves with the server's answer once it is saved, however long that takes. */
export function save(body) {
  const key = `${prefix}${Date.now()}:${String(serial++).padStart(6, "0")}`;
  localStorage.setItem(key, JSON.stringify(body));
  return new Promise((resolve, reject) => {
    queue.push({ key, body, resolve, reject });
    if (failing) warnOfUnsaved();
    flush();
  });
}

function warnOfUnsaved() {
  const count = queue.length === 1 ? "1 decision is" : `${queue.length} decisions are`;
  warn(`${count} not saved yet: the server cannot be reached, or you were signed out. They are kept in this browser, and saved as soon as possible.`);
}

async function flush() {
  if (sending) return;
  sending = true;
  while (queue.length) {
    const entry = queue[0];
    try {
      entry.resolve(await post(decide, entry.body));
      if (failing) warn("");
      failing = false;
    } catch (error) {
      if (!(error instanceof Refused)) {
        failing = true;
        warnOfUnsaved();
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
        continue;
      }
      entry.reject(error);
    }
    localStorage.removeItem(queue.shift().key);
  }
  sending = false;
}

addEventListener("beforeunload", (event) => failing && event.preventDefault());
flush();
