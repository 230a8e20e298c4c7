// The inbox keeps a handful of turns ready, so that the next one appears without waiting for the server.
import { byId, post } from "../dom.js";
import { showCard } from "./card.js";
import { record } from "./decisions.js";
import { unsavedTurns } from "./outbox.js";
import { questions, refreshQuestions } from "./questions.js";

const LOW = 8;
const { next, dialogues } = byId("inbox").dataset;
const passed = new Set();
let queue = [];
let news = null;
let isExhausted = false;
let fetching = false;
let isStale = false;
let isGroupSplit = false;
let timer;

async function refill() {
  // An answer that is on its way may not know of the latest decisions.
  isStale = fetching;
  if (fetching) return;
  fetching = true;
  clearTimeout(timer);
  let wasShowing;
  const unsaved = unsavedTurns();
  try {
    news = await post(next, {});
    if (news.cards.some((card) => card.guesses.some(({ id }) => !questions.has(id)))) await refreshQuestions();
    wasShowing = queue.length > 0;
    const taken = new Set([...passed, ...unsaved, ...(queue[0]?.turns ?? [])]);
    news.waiting -= Math.min(news.waiting, unsaved.length);
    queue = [...queue.slice(0, 1), ...news.cards.filter((card) => !card.turns.some((turn) => taken.has(turn)))];
    isExhausted = !queue.length && !isStale && !unsaved.length;
  } catch {
    // The outbox says when the server is away. The turns at hand can still be decided.
    wasShowing = queue.length > 0;
  }
  fetching = false;
  if (wasShowing) count();
  else showNext();
  // Asking again also renews the hold on these turns.
  timer = setTimeout(refill, isStale ? 0 : queue.length && !news?.job ? 60000 : news?.job ? 700 : 3000);
}

function count() {
  if (news)
    byId("waiting").textContent =
      `Turns waiting: ${Math.max(news.waiting, 0).toLocaleString()}. The most useful come first.`;
}

function showNext() {
  const [card] = queue;
  showCard(card, decided);
  Object.assign(byId("whole"), { hidden: !card, href: card && `${dialogues}${card.dialogue}/?turn=${card.turns[0]}` });
  byId("idle").hidden = Boolean(card);
  count();
  if (card || !news) return;
  const [title, detail, progress] = byId("idle").children;
  Object.assign(progress, { hidden: !news.job || Boolean(news.job.failure), value: news.job?.progress ?? 0 });
  [title.textContent, detail.textContent] = whyIdle();
}

function whyIdle() {
  if (news.job?.failure) return ["The turns could not be read", news.job.failure];
  if (news.job) return ["The model is reading the turns…", "This takes a few seconds for each thousand."];
  if (!isExhausted) return ["Getting the turns…", ""];
  if (news.waiting <= 0) return ["All done", "Retrain, so that the model learns from your annotations."];
  return [
    "Nothing more for you just now",
    "The rest were skipped, or a colleague has them. Reload the page to see the skipped ones again.",
  ];
}

function decided(body, label) {
  const card = queue.shift();
  const rest = card.turns.filter((turn) => !body.turns.includes(turn));
  const settled = body.skip ? 0 : body.turns.length;
  body.turns.forEach((turn) => passed.add(turn));
  news.waiting -= settled;
  isGroupSplit ||= rest.length > 0;
  record({
    text: card.text,
    label,
    body,
    takeBack() {
      body.turns.forEach((turn) => passed.delete(turn));
      news.waiting += settled;
      queue = [card, ...queue.filter((other) => !other.turns.some((turn) => card.turns.includes(turn)))];
      showNext();
    },
  });
  showNext();
}

addEventListener("sent", () => {
  if (queue.length < LOW || isGroupSplit) refill();
  isGroupSplit &&= unsavedTurns().length > 0;
});
addEventListener("trained", refill);
refill();
