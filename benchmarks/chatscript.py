"""Imports Ohio State's four ChatScript patients, times the matcher, and takes a history from each.

Run `python -m benchmarks.chatscript VP_CHATSCRIPT` on a checkout of OSU-slatelab/vp-chatscript.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

from benchmarks.chatscript_patient import read_folder
from benchmarks.data import read_rows
from ranking.chatscript.patternset import PatternSet
from ranking.chatscript.project import Project
from ranking.chatscript.reader import ImportedBot, read_bot
from ranking.encoder import load_encoder
from ranking.exchange import Exchange
from ranking.questions import train_questions
from ranking.responses import train_responses

INTERVIEW = Path(__file__).with_name("chatscript_interview.csv")


def print_matcher_speed(bot: ImportedBot) -> None:
    texts = [row["text"] for row in read_rows("patient/dialogues.csv")][:3000]
    started = time.perf_counter()
    patterns = PatternSet.from_corpus(bot.corpus)
    built = time.perf_counter()
    patterns.match_all(texts)
    seconds = time.perf_counter() - built
    print(f"{len(patterns)} patterns: {built - started:.2f} s to compile, {seconds:.2f} s for {len(texts)} texts")


def interview(bot: ImportedBot, *, show: bool) -> Counter[str]:
    """A reply is right if it is the bot's own answer to a rule whose label holds one of the row's `labels`."""
    questions = train_questions(bot.corpus, encoder=load_encoder()).ranker
    responses = train_responses(bot.corpus)
    classes = {question.text: question.response_class for question in bot.corpus.questions}
    texts = {response.name: response.text for response in bot.corpus.responses}
    outcomes: Counter[str] = Counter()
    history: list[Exchange] = []
    with INTERVIEW.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        fitting = {
            classes[text] for label, text in bot.labels.items() if any(map(label.__contains__, row["labels"].split()))
        }
        answers = {response.text for response in bot.corpus.responses if response.response_class in fitting}
        exchange = responses.respond(questions.interpret([row["text"]], [history])[0], history)
        history.append(exchange)
        right = bool(exchange.responses) and all(texts[name] in answers for name in exchange.responses)
        outcome = "right" if right else "wrong" if exchange.decision == "answer" else exchange.decision
        outcomes[outcome] += 1
        outcomes["right as the best guess"] += right or classes[exchange.guesses[0].question] in fitting
        if show and not right:
            print(f"  {outcome}: {row['text']} -> {exchange.guesses[0]}: {exchange.reply[:100]}")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--bot", action="append")
    parser.add_argument("--list", action="store_true", help="print each turn that goes wrong")
    arguments = parser.parse_args()
    files = read_folder(arguments.checkout)
    print_matcher_speed(read_bot(Project(files)))
    for name in arguments.bot or Project(files).bots:
        started = time.perf_counter()
        bot = read_bot(Project(files), name)
        print(f"{name}: {time.perf_counter() - started:.1f} s, {len(bot.notices)} notices, {dict(bot.counts)}")
        print(f"  Interview: {dict(interview(bot, show=arguments.list))}", flush=True)


if __name__ == "__main__":
    main()
