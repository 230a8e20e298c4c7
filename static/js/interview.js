// A question shows at once, and waits in the tab's storage until it is answered. Each is sent on its own, in order.
import { Busy, byId, element, post, Refused, tabStorage } from "./dom.js";
import { beforeLeaving, showFault } from "./leaving.js";
import { offerSpeech, speak } from "./speech.js";

const OFFLINE = "That did not get through. It will be sent as soon as your connection is back.";
const RETRY_MS = 1500;
const STORE = `unsent:${location.pathname}`;

const form = byId("ask");
const box = form.elements.text;
const chat = byId("chat");
const logged = new Set([...chat.querySelectorAll(".said")].map((bubble) => bubble.dataset.request));
const waiting = new Map();
let sending = null;
let retry;

const store = () => tabStorage.set(STORE, { waiting: [...waiting.keys()] });
const scrollDown = () => (chat.scrollTop = chat.scrollHeight);

function enqueue(message) {
  waiting.set(message, chat.appendChild(element("p", "said unsent", message.text)));
  store();
  scrollDown();
  flush();
}

/** Says whether everything has been answered. */
function flush() {
  clearTimeout(retry);
  return (sending ??= sendAll().finally(() => (sending = null)));
}

async function sendAll() {
  for (const [message, bubble] of waiting) {
    try {
      // Its id stays the same, so that one which did arrive is not logged twice.
      const { reply } = await post("say/", message, "This link has been withdrawn.");
      bubble.classList.remove("unsent");
      bubble.after(element("p", "reply", reply));
      showFault("");
      speak(reply);
    } catch (error) {
      if (!(error instanceof Refused)) {
        showFault(error instanceof Busy ? `${error.message} Your question will be sent again.` : OFFLINE);
        // At odd times, so that a whole class does not come back at once.
        retry = setTimeout(flush, RETRY_MS * (1 + Math.random()));
        return false;
      }
      bubble.classList.add("refused");
      showFault(error.message);
    }
    waiting.delete(message);
    store();
    scrollDown();
  }
  return true;
}

function sendTyped() {
  const text = box.value.trim();
  box.value = "";
  if (text) enqueue({ text, request_id: crypto.getRandomValues(new Uint32Array(3)).join("-") });
}

form.onsubmit = (event) => {
  event.preventDefault();
  sendTyped();
  box.focus();
};

beforeLeaving(() => {
  sendTyped();
  return flush();
});

addEventListener("online", flush);
tabStorage
  .get(STORE)
  ?.waiting.filter((message) => !logged.has(message.request_id))
  .forEach(enqueue);
scrollDown();

offerSpeech((text) => {
  box.value = text;
  form.requestSubmit();
});
