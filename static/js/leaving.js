// Moving on from a part of the station. It asks in the page, since a browser shows no dialog from within a frame.
import { byId } from "./dom.js";

/** `settle` sends whatever is still unsent, and says whether all of it arrived. */
export function beforeLeaving(settle) {
  byId("finish").onsubmit = (event) => {
    event.preventDefault();
    byId("sure").hidden = false;
    byId("go-on").focus();
  };
  byId("stay").onclick = () => (byId("sure").hidden = true);
  byId("go-on").onclick = async () => {
    byId("sure").hidden = true;
    if (await settle()) byId("finish").submit();
  };
}

export function showFault(message) {
  Object.assign(byId("fault"), { hidden: !message, textContent: message });
}
