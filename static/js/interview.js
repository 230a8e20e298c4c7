import { byId, element, post, Refused } from "./dom.js";
import { offerSpeech, speak } from "./speech.js";

const form = byId("ask");
const box = form.elements.text;
const chat = byId("chat");
const UNSENT = `unsent:${location.pathname}`;
let sending = Promise.resolve();

function show(className, text) {
  const bubble = chat.appendChild(element("p", className, text));
  chat.scrollTop = chat.scrollHeight;
  return bubble;
}

async function send(text) {
  // A message that may have arrived keeps its id, so that sending it again does not log it twice.
  const unsent = JSON.parse(sessionStorage.getItem(UNSENT));
  const message = unsent?.text === text ? unsent : { text, request_id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
  sessionStorage.setItem(UNSENT, JSON.stringify(message));
  const bubble = show("said", text);
  try {
    const { reply } = await post(form.dataset.say, message);
    sessionStorage.removeItem(UNSENT);
    byId("fault").hidden = true;
    show("reply", reply);
    speak(reply);
  } catch (error) {
    bubble.remove();
    box.value = [text, box.value].filter(Boolean).join(" ");
    const cause = error.message === "404" ? "This link has been withdrawn." : "That did not get through. Check your connection, and send it again.";
    Object.assign(byId("fault"), { hidden: false, textContent: error instanceof Refused ? error.message : cause });
  }
}

form.onsubmit = (event) => {
  event.preventDefault();
  const text = box.value.trim();
  box.value = "";
  box.focus();
  if (text) sending = sending.then(() => send(text));
};
byId("finish").onsubmit = async (event) => {
  event.preventDefault();
  if (!confirm("Finish the interview and see your feedback? You cannot go on with it afterwards.")) return;
  await sending;
  event.target.submit();
};

box.value ||= JSON.parse(sessionStorage.getItem(UNSENT))?.text ?? "";
chat.scrollTop = chat.scrollHeight;
offerSpeech((text) => {
  box.value = text;
  form.requestSubmit();
});
