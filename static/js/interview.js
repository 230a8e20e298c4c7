// A question shows at once and waits its turn in the tab's storage, so that neither haste nor a reload loses one.
import { Busy, byId, element, post, Refused } from "./dom.js";
import { offerSpeech, speak } from "./speech.js";

const OFFLINE = "That did not get through. Check your connection, and send it again.";
const STORE = `unsent:${location.pathname}`;
const form = byId("ask");
const box = form.elements.text;
const chat = byId("chat");
const stored = JSON.parse(sessionStorage.getItem(STORE)) ?? {};
const logged = new Set([...chat.querySelectorAll(".said")].map((bubble) => bubble.dataset.request));
const isUnlogged = (message) => message && !logged.has(message.request_id);
const waiting = new Map();
let failed = isUnlogged(stored.failed) ? stored.failed : null;
let sending = Promise.resolve();

const newMessage = (text) => ({ text, request_id: crypto.getRandomValues(new Uint32Array(3)).join("-") });
const store = () => sessionStorage.setItem(STORE, JSON.stringify({ waiting: [...waiting.keys()], failed }));
const scrollDown = () => (chat.scrollTop = chat.scrollHeight);

function enqueue(message) {
  waiting.set(message, chat.appendChild(element("p", "said", message.text)));
  store();
  scrollDown();
  sending = sending.then(() => waiting.has(message) && send(message));
}

async function send(message) {
  try {
    const { reply } = await post(form.dataset.say, message, "This link has been withdrawn.");
    waiting.get(message).after(element("p", "reply", reply));
    waiting.delete(message);
    store();
    byId("fault").hidden = true;
    scrollDown();
    speak(reply);
  } catch (error) {
    giveBack(error instanceof Refused || error instanceof Busy ? error.message : OFFLINE);
  }
}

/** Puts all that waits back in the box, in its order. */
function giveBack(cause) {
  const messages = [...waiting.keys()];
  failed = messages.length === 1 ? messages[0] : newMessage(messages.map(({ text }) => text).join(" "));
  waiting.forEach((bubble) => bubble.remove());
  waiting.clear();
  store();
  box.value = [failed.text, box.value].filter(Boolean).join(" ");
  Object.assign(byId("fault"), { hidden: false, textContent: cause });
}

form.onsubmit = (event) => {
  event.preventDefault();
  const text = box.value.trim();
  box.value = "";
  box.focus();
  if (!text) return;
  // A message that may have arrived keeps its id, so that sending it again does not log it twice.
  const message = failed?.text === text ? failed : newMessage(text);
  failed = null;
  enqueue(message);
};
byId("finish").onsubmit = async (event) => {
  event.preventDefault();
  if (!confirm("Finish the interview and see your feedback? You cannot go on with it afterwards.")) return;
  const failedBefore = failed;
  while (waiting.size) await sending;
  // A question that has just failed would otherwise cost its marks.
  if (!failed || failed === failedBefore) event.target.submit();
};

box.value ||= failed?.text ?? "";
stored.waiting?.filter(isUnlogged).forEach(enqueue);
scrollDown();
offerSpeech((text) => {
  box.value = text;
  form.requestSubmit();
});
