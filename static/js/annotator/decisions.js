// The list of recent decisions, each open to undo.
import { byId, element } from "../dom.js";
import { save, warn, withdraw } from "./outbox.js";
import { questions, refreshQuestions } from "./questions.js";

const SHOWN = 6;
const STORE = `decisions:${location.pathname}`;

// The page no longer knows what it showed before these, so it loads afresh once one is undone.
const made = (JSON.parse(sessionStorage.getItem(STORE)) ?? []).map((decision) => ({
  ...decision,
  entry: { ...decision.entry, onUndone: () => location.reload() },
  takeBack() {},
}));

/** Save a decision. `takeBack` puts the page as it was, if the decision is undone or refused. */
export function record({ text, label, body, takeBack, onSaved }) {
  const decision = { text, label, turns: body.turns, takeBack, state: "Saving" };
  const saved = (answer) => {
    if (answer.question && !questions.has(answer.question.id)) questions.set(answer.question.id, answer.question);
    decision.state = answer.disputed ? "Saved as a disagreement" : "Saved";
    onSaved?.(answer);
    draw();
  };
  const refused = (reason) => {
    forget(decision);
    warn(`“${text}” was not saved. ${reason}`);
  };
  decision.entry = save(body, saved, refused);
  if (body.new_question) decision.entry.onUndone = refreshQuestions;
  made.push(decision);
  draw();
}

function forget(decision) {
  made.splice(made.indexOf(decision), 1);
  decision.takeBack();
  draw();
}

/** The turn comes back at once, because the next key is meant for it. Later decisions on it go too. */
function undo(decision) {
  const onItsTurns = made
    .slice(made.indexOf(decision))
    .filter(({ turns }) => turns.some((turn) => decision.turns.includes(turn)));
  for (const each of onItsTurns.reverse()) {
    withdraw(each.entry);
    forget(each);
  }
}

function draw() {
  const rows = made
    .slice(-SHOWN)
    .reverse()
    .map((decision) => {
      const change = element("button", "link", "Change");
      change.onclick = () => undo(decision);
      const state = element("span", `badge ${decision.state === "Saved" ? "good" : "warn"}`, decision.state);
      return element(
        "li",
        "",
        element("span", "clipped", decision.text),
        element("span", "hint", `→ ${decision.label} `),
        state,
        " ",
        change,
      );
    });
  byId("decisions").replaceChildren(...rows);
  const saved = made.filter(({ entry }) => entry.undo).slice(-SHOWN);
  sessionStorage.setItem(
    STORE,
    JSON.stringify(
      saved.map((each) => ({ ...each, entry: { undo: each.entry.undo, undoQuestion: each.entry.undoQuestion } })),
    ),
  );
}

byId("undo").onclick = ({ currentTarget }) => {
  // Or the next Enter would undo again, and not accept.
  currentTarget.blur();
  if (made.length) undo(made.at(-1));
};

draw();
