// A differential or a summary is saved as it is typed, so that neither the clock nor a closed tab takes it.
import { byId, post, Refused } from "./dom.js";
import { beforeLeaving, showFault } from "./leaving.js";

const PAUSE_MS = 400;
const RETRY_MS = 2000;

const writing = byId("writing");
const request = byId("ask");
let saving = Promise.resolve(true);
let timer;

async function send() {
  try {
    await post("write/", {
      stage: byId("finish").elements.stage.value,
      texts: [...writing.elements].map(({ value }) => value),
    });
    showFault("");
    byId("saved").textContent = "Saved.";
    return true;
  } catch (error) {
    showFault(
      error instanceof Refused
        ? error.message
        : "This is not saved yet. It will be, as soon as your connection is back.",
    );
    if (!(error instanceof Refused)) timer = setTimeout(save, RETRY_MS);
    return false;
  }
}

function save() {
  clearTimeout(timer);
  return (saving = saving.then(send));
}

if (writing) {
  writing.onsubmit = (event) => event.preventDefault();
  writing.oninput = () => {
    byId("saved").textContent = "Saving…";
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  };
  beforeLeaving(save);
} else {
  request.elements.text.focus({ preventScroll: true });
  beforeLeaving(() => {
    // A request that is typed but unsent is sent, and the learner sees its finding before they go on.
    if (request.elements.text.value.trim()) request.submit();
    return !request.elements.text.value.trim();
  });
}
