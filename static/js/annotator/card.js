// One turn, and the ways to decide it. The inbox and the dialogue page both show their turns on this card.
import { byId, element } from "../dom.js";
import { labelOf, questions, refreshQuestions, search, textOf } from "./questions.js";

const searchBox = byId("search").querySelector("input");
const newBox = byId("new-question").querySelector("input");
let card, onDecision, state;

/** `decided` gets the request's body, and a few words for the list of decisions. */
export function showCard(next, decided) {
  [card, onDecision] = [next, decided];
  byId("card").hidden = !card;
  if (!card) return;
  state = { mode: "guesses", picked: null, wanted: 1, justOne: false, cursor: 0, responses: null };
  const before = (card.before ?? []).map((turn) => {
    const asked = turn.verdict
      ? labelOf(turn.verdict)
      : turn.guesses[0] && `${textOf(turn.guesses[0].id)}?`.replace("??", "?");
    return element("li", "clipped", element("strong", "", turn.text), ` → ${turn.reply || asked || ""}`);
  });
  byId("before").replaceChildren(...(before.length ? before : [element("li", "", "The dialogue starts here.")]));
  byId("turn-text").textContent = card.text;
  const gap = card.gap.length ? ` It understood, but “${card.gap[0]}” had no answer.` : "";
  const reader = card.readBy
    ? ` ${card.readBy} chose that.`
    : card.fault
      ? ` The language model could not help. ${card.fault}`
      : "";
  byId("turn-reply").textContent = card.reply && `The character said: “${card.reply}”${gap}${reader}`;
  draw();
}

const sureness = (confidence) =>
  confidence >= 0.995 ? ">99%" : confidence < 0.005 ? "<1%" : `${Math.round(confidence * 100)}%`;
const turns = () => (state.justOne ? card.turns.slice(0, 1) : card.turns);
const decide = (body, label) => onDecision({ turns: turns(), ...body }, label);
const guesses = () => {
  const chosen = card.verdict ?? card.modelLabel ?? [];
  const labelled = chosen.map((id) => ({ id, note: card.verdict ? "the label" : "model-labelled" }));
  const guessed = card.guesses.filter(({ id }) => !chosen.includes(id));
  return [...labelled, ...guessed.map(({ id, confidence }) => ({ id, note: sureness(confidence) }))].slice(0, 5);
};
const accepted = () =>
  card.verdict ??
  card.modelLabel ??
  (card.answered.length
    ? card.answered
    : guesses()
        .slice(0, 1)
        .map(({ id }) => id));

function pickQuestion(id) {
  const ids = [...new Set([...(state.picked ?? []), id])];
  if (ids.length < state.wanted) return enter("guesses", { picked: ids });
  decide({ questions: ids }, labelOf(ids));
}

function choices() {
  const asQuestion = ({ id, note }) => ({
    text: textOf(id),
    detail: questions.get(id)?.answer,
    note,
    pick: () => pickQuestion(id),
  });
  const asResponse = ({ id, text }) => ({
    text,
    pick: () => decide({ turns: card.turns.slice(0, 1), questions: accepted(), response: id }, `Response: ${text}`),
  });
  if (state.mode === "search") return search(searchBox.value).map(asQuestion);
  if (state.mode === "responses") return (state.responses ?? []).map(asResponse);
  return state.mode === "guesses" ? guesses().map(asQuestion) : [];
}

function prompt() {
  if (state.mode === "responses") {
    if (state.hasFailed) return "The responses could not be fetched. Go back, and try again in a moment.";
    const hasChoice = !state.responses || state.responses.length > 1;
    return hasChoice
      ? `Which response to “${labelOf(accepted())}” is best here?`
      : "This question has no other responses to choose from.";
  }
  if (state.picked) {
    const soFar = state.picked.length ? `So far: ${labelOf(state.picked)}. ` : "";
    return `${soFar}Pick question ${state.picked.length + 1} of ${state.wanted}, or press + again for one more.`;
  }
  if (card.disputed) return "Annotators disagree about this turn.";
  if (!card.verdict && card.modelLabel) return `Model-labelled: ${labelOf(card.modelLabel)}. Accept takes that label.`;
  return accepted().length > 1 ? `This asks several questions, and Accept takes them all: ${labelOf(accepted())}` : "";
}

function draw() {
  const rows = choices().map((choice, index) => {
    const key = state.mode !== "search" && index < 9 ? String(index + 1) : "";
    const words = element("span", "", choice.text, choice.detail && element("span", "hint clipped", choice.detail));
    const button = element(
      "button",
      "",
      key ? element("kbd", "", key) : element("span"),
      words,
      element("span", "hint", choice.note),
    );
    if (key) button.dataset.key = key;
    if (index === state.cursor && state.mode !== "responses") button.setAttribute("aria-current", "true");
    button.onclick = choice.pick;
    return element("li", "", button);
  });
  byId("choices").replaceChildren(...rows);
  Object.assign(byId("prompt"), { textContent: prompt(), hidden: !prompt() });
  byId("search").hidden = state.mode !== "search";
  byId("new-question").hidden = state.mode !== "new";
  const isPlain = state.mode === "guesses" && !state.picked;
  byId("back").hidden = isPlain;
  byId("accept").hidden = !isPlain || !(card.verdict || card.guesses.length);
  byId("better").hidden = !isPlain || !accepted().length;
  byId("keep-out").replaceChildren(card.keptOut ? "Let it train " : "Keep out of training ", element("kbd", "", "X"));
  byId("group").hidden = card.turns.length === 1;
  byId("group-size").textContent = state.justOne
    ? "Deciding this turn only."
    : `Deciding ${card.turns.length} turns that say the same.`;
  byId("just-one").replaceChildren(state.justOne ? "All of them " : "Just this one ", element("kbd", "", "G"));
}

function enter(mode, changes = {}) {
  Object.assign(state, { mode, cursor: 0 }, changes);
  draw();
}

const actions = {
  accept: () => decide({ questions: accepted() }, labelOf(accepted())),
  out: () => decide({ questions: [] }, "Out of scope"),
  skip: () => decide({ skip: true }, "Skipped"),
  "keep-out": () => decide({ kept_out: !card.keptOut }, card.keptOut ? "May train" : "Kept out of training"),
  "just-one": () => enter(state.mode, { justOne: !state.justOne }),
  two: () => enter("guesses", { picked: state.picked ?? [], wanted: state.wanted + 1 }),
  back: () => enter("guesses", { picked: null, wanted: 1 }),
  find() {
    searchBox.value = "";
    enter("search");
    searchBox.focus();
    refreshQuestions().then(() => card && state.mode === "search" && draw());
  },
  new() {
    newBox.value = card.suggestion;
    enter("new");
    newBox.focus();
    newBox.select();
  },
  async better() {
    const asked = state;
    enter("responses", { responses: null, hasFailed: false });
    try {
      const response = await fetch(`${byId("annotator").dataset.responses}?question=${accepted()[0]}`);
      asked.responses = (await response.json()).responses;
    } catch {
      asked.hasFailed = true;
    }
    if (card && asked === state) draw();
  },
};
for (const [id, act] of Object.entries(actions)) {
  // A clicked button gives the focus up, so that Enter goes on meaning "accept".
  byId(id).onclick = (event) => (event.detail && event.currentTarget.blur(), act());
}

function submitted(act) {
  return (event) => {
    event.preventDefault();
    document.activeElement.blur();
    act();
  };
}
byId("search").onsubmit = submitted(() => (choices()[state.cursor]?.pick ?? (() => searchBox.focus()))());
byId("new-question").onsubmit = submitted(() => {
  if (newBox.value.trim()) decide({ questions: state.picked ?? [], new_question: newBox.value }, newBox.value);
});
searchBox.oninput = () => enter("search");
searchBox.onkeydown = newBox.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") enter("guesses");
  if (!step || state.mode !== "search") return;
  event.preventDefault();
  enter("search", { cursor: Math.max(0, Math.min(choices().length - 1, state.cursor + step)) });
};
