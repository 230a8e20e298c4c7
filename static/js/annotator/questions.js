import { byId } from "../dom.js";

export const questions = new Map(JSON.parse(byId("questions").textContent).map((question) => [question.id, question]));

export const textOf = (id) => questions.get(id)?.text ?? "A question added since this page was loaded";
export const labelOf = (ids) => ids.map(textOf).join(" + ") || "Out of scope";

/** Questions with every typed word in their text or answer. Matches in the text come first, then shorter ones. */
export function search(typed) {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const hasAll = (text) => words.every((word) => text.toLowerCase().includes(word));
  const rank = (question) => question.text.length + (hasAll(question.text) ? 0 : 1000);
  const found = [...questions.values()].filter((question) => hasAll(`${question.text} ${question.answer ?? ""}`));
  return found.sort((a, b) => rank(a) - rank(b)).slice(0, 8);
}
