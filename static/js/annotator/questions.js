import { byId } from "../dom.js";

export const questions = new Map(JSON.parse(byId("questions").textContent).map((question) => [question.id, question]));

export const textOf = (id) => questions.get(id)?.text ?? "A question that has since been deleted";
export const labelOf = (ids) => ids.map(textOf).join(" + ") || "Out of scope";

/** Questions with every typed word in their text or answer. Matches in the text come first, then shorter ones. */
export function search(typed) {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const hasAll = (text) => words.every((word) => text.toLowerCase().includes(word));
  const rank = (question) => question.text.length + (hasAll(question.text) ? 0 : 1000);
  const found = [...questions.values()].filter((question) => hasAll(`${question.text} ${question.answer ?? ""}`));
  return found.sort((a, b) => rank(a) - rank(b)).slice(0, 8);
}

/** Colleagues add, reword and merge questions too. While the server is away, those at hand will do. */
export async function refreshQuestions() {
  const response = await fetch(byId("annotator").dataset.questions, { redirect: "error" }).catch(() => null);
  if (!response?.ok) return;
  const fresh = (await response.json()).questions;
  questions.clear();
  fresh.forEach((question) => questions.set(question.id, question));
}
