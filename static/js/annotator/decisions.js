// The list of recent decisions, each open to undo.
import { byId, element, post, Refused } from "../dom.js";
import { save, warn } from "./outbox.js";
import { questions } from "./questions.js";

const SHOWN = 6;
const made = [];

/** Save a decision. `takeBack` puts the page as it was, if the decision is undone or refused. */
export function record({ text, label, body, takeBack, onSaved }) {
  const decision = { text, label, takeBack, state: "Saving" };
  decision.saved = save(body).then(
    (answer) => {
      if (answer.question) questions.set(answer.question.id, answer.question);
      decision.state = answer.disputed ? "Saved as a disagreement" : "Saved";
      onSaved?.(answer);
      draw();
      return answer;
    },
    (refusal) => {
      forget(decision);
      warn(`“${text}” was not saved. ${refusal.message}`);
    },
  );
  made.push(decision);
  draw();
}

function forget(decision) {
  made.splice(made.indexOf(decision), 1);
  decision.takeBack();
  draw();
}

async function undo(decision) {
  if (!decision || decision.undoing) return;
  decision.undoing = true;
  const answer = await decision.saved;
  try {
    if (answer?.undo) await post(answer.undo, {});
    if (answer) forget(decision);
  } catch (error) {
    decision.undoing = false;
    warn(error instanceof Refused ? error.message : "That was not undone: the server cannot be reached. Try again in a moment.");
  }
}

function draw() {
  const rows = made.slice(-SHOWN).reverse().map((decision) => {
    const change = element("button", "link", "Change");
    change.onclick = () => undo(decision);
    const state = element("span", `badge ${decision.state === "Saved" ? "good" : "warn"}`, decision.state);
    return element("li", "", element("span", "clipped", decision.text), element("span", "hint", `→ ${decision.label} `), state, " ", change);
  });
  byId("decisions").replaceChildren(...rows);
}

byId("undo").onclick = ({ currentTarget }) => {
  // Or the next Enter would undo again, and not accept.
  currentTarget.blur();
  undo(made.findLast((decision) => !decision.undoing));
};
