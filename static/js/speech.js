// Speech in and out, where the browser has it. Both are off until the learner turns them on.
import { byId } from "./dom.js";

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;

export function speak(text) {
  if (byId("speech-out").checked) speechSynthesis.speak(new SpeechSynthesisUtterance(text));
}

export function offerSpeech(onHeard) {
  const button = byId("listen");
  byId("speech-out").parentElement.hidden = !window.speechSynthesis;
  byId("speech-out").onchange = () => speechSynthesis.cancel();
  byId("speech-in").parentElement.hidden = !Recognition;
  byId("speech-in").onchange = ({ target }) => (button.hidden = !target.checked);
  button.onclick = () => {
    const recognition = new Recognition();
    recognition.onresult = ({ results }) => onHeard(results[0][0].transcript);
    recognition.onerror = ({ error }) => {
      Object.assign(byId("fault"), { hidden: false, textContent: `Nothing was heard (${error}). You can still type.` });
    };
    recognition.onend = () => Object.assign(button, { disabled: false, textContent: "Speak" });
    window.speechSynthesis?.cancel();
    Object.assign(button, { disabled: true, textContent: "Listening…" });
    recognition.start();
  };
}
