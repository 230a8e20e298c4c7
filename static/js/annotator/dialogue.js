// A whole dialogue beside the card. Deciding a turn moves on to the next.
import { byId, element } from "../dom.js";
import { showCard } from "./card.js";
import { record } from "./decisions.js";
import { labelOf, textOf } from "./questions.js";

const cards = JSON.parse(byId("cards").textContent);
const wanted = Number(new URLSearchParams(location.search).get("turn"));
const isWaiting = (card) => !card.verdict && !card.keptOut;
let current = Math.max(
  0,
  cards.findIndex((card) => (wanted ? card.turns[0] === wanted : isWaiting(card))),
);

function summary(card) {
  if (card.disputed) return [element("span", "badge bad", "Disputed")];
  if (card.verdict)
    return [
      element("span", "badge good", "Annotated"),
      ` ${card.label ?? labelOf(card.verdict)}`,
      card.by && ` · ${card.by}`,
    ];
  return [element("span", "badge", "Waiting"), card.guesses[0] && ` Guess: ${textOf(card.guesses[0].id)}`];
}

function drawTurn(index) {
  const card = cards[index];
  const button = buttons[index];
  button.replaceChildren(
    card.text,
    element("span", "hint", ...summary(card), card.keptOut && " · kept out of training"),
  );
}

function select(index) {
  buttons[current]?.removeAttribute("aria-current");
  current = Math.max(0, Math.min(cards.length - 1, index));
  buttons[current]?.setAttribute("aria-current", "true");
  buttons[current]?.scrollIntoView({ block: "nearest" });
  showCard(cards[current], decided);
}

function decided(body, label) {
  const index = current;
  const card = cards[index];
  const before = { ...card };
  // A new question has no id until it is saved, so accepting it again would send no question at all.
  if (body.skip || (card.label && body.questions === card.verdict)) return select(index + 1);
  if ("kept_out" in body) card.keptOut = body.kept_out;
  else Object.assign(card, { verdict: body.questions, label: body.new_question, by: "you", disputed: false });
  record({
    text: card.text,
    label,
    body,
    onSaved({ question, disputed }) {
      if (question && card.verdict === body.questions)
        Object.assign(card, { verdict: [...body.questions, question.id], label: undefined });
      card.disputed = disputed;
      drawTurn(index);
    },
    takeBack() {
      cards[index] = before;
      drawTurn(index);
      select(index);
    },
  });
  drawTurn(index);
  select("kept_out" in body ? index : index + 1);
}

const buttons = cards.map((_, index) =>
  Object.assign(element("button"), { onclick: (event) => (event.currentTarget.blur(), select(index)) }),
);
byId("turns").append(...buttons.map((button) => element("li", "", button)));
cards.forEach((_, index) => drawTurn(index));
byId("up").onclick = () => select(current - 1);
byId("down").onclick = () => select(current + 1);
select(current);
