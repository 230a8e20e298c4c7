"""Every figure of the question ranker in docs/results.md, beside its peers.

Run `python -m benchmarks.questions --chatscript VP_CHATSCRIPT`, or name some of the parts.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from benchmarks import data, questions_speed
from benchmarks.chatscript_patient import with_chatscript
from benchmarks.peers import KERNEL, PEERS, are_right
from benchmarks.responses import events_with_responses
from ranking.corpus import Corpus, Dialogue
from ranking.encoder import Encoder, load_encoder
from ranking.evaluation import FOLDS, HeldOut, mcnemar, metrics, predict_dialogues, rare_questions
from ranking.evaluation.experiments import paper_experiments
from ranking.evaluation.folds import split_fold
from ranking.evaluation.tables import format_table
from ranking.exchange import Exchange, Guess
from ranking.questions import QuestionRanker, train_questions

Split = tuple[Corpus, Sequence[Dialogue]]

INTENT_SETS = [(name, examples) for name in ("banking77", "clinc150") for examples in (5, 10)]
ANSWERED_IN_SCOPE = 0.9
"""Every ranker's threshold is set to answer this share, so that their refusals of other texts can be compared."""
COLUMNS = {
    "Accuracy": "accuracy",
    "Rare": "rare_accuracy",
    "Top 3": "top3",
    "Top 5": "top5",
    "Coverage": "coverage",
    "Calibration error": "calibration_error",
    "Answered": "answered",
    "Answers wrong": "wrong_answers",
}


@dataclass(frozen=True)
class Setting:
    encoder: Encoder | None
    chatscript: Path | None = None

    def predict(self, splits: Sequence[Split]) -> list[list[HeldOut]]:
        predictions, ranker = [], None
        for corpus, test in splits:
            ranker = train_questions(corpus, encoder=self.encoder, previous=ranker).ranker
            predictions.append(predict_dialogues(ranker, test))
        return predictions

    def cross_validate(self, corpus: Corpus) -> list[HeldOut]:
        return [each for fold in self.predict(folds_of(corpus)) for each in fold]


def folds_of(corpus: Corpus) -> list[Split]:
    return [split_fold(corpus, fold)[:2] for fold in range(FOLDS)]


def percent(share: float | Sequence[bool]) -> str:
    return f"{100 * np.mean(share):.1f}"


def metrics_table(title: str, runs: Mapping[str, Sequence[HeldOut]]) -> str:
    scores = {name: metrics(held_out) for name, held_out in runs.items()}
    rows = [[name, *(percent(getattr(own, field)) for field in COLUMNS.values())] for name, own in scores.items()]
    return format_table([title, *COLUMNS], rows)


def in_scope(held_out: Sequence[HeldOut]) -> list[HeldOut]:
    return [each for each in held_out if each.questions]


def patient(setting: Setting) -> str:
    """A peer is tuned once, on the first fold's training dialogues."""
    corpus = data.patient()
    own, folds = setting.cross_validate(corpus), folds_of(corpus)
    runs = {"Bedside": own, "Bedside without an encoder": replace(setting, encoder=None).cross_validate(corpus)}
    right = {name: [each.right for each in in_scope(run)] for name, run in runs.items()}
    for peer in PEERS:
        tuned = peer.tune(folds[0][0])
        found = [are_right(peer.guesses(training, tuned, test), test) for training, test in folds]
        right[f"{peer.name} {tuned}"] = [each for fold in found for each in fold]
    rare = rare_questions(own)
    is_rare = [bool(rare.intersection(each.questions)) for each in in_scope(own)]
    rows = [
        [name, percent(run), percent([*compress(run, is_rare)]), f"{mcnemar(run, right['Bedside']).p_value:.1g}"]
        for name, run in right.items()
    ]
    peers = format_table(["Turns in scope", "Accuracy", "Rare", "McNemar p against Bedside"], rows)
    return f"{metrics_table('Patient, by dialogue', runs)}\n\n{peers}"


def published(setting: Setting) -> str:
    """The published folds shuffle the turns, so each is a dialogue of its own."""
    corpus = data.patient()
    turns = [Dialogue("", (turn,)) for dialogue in corpus.dialogues for turn in dialogue.turns]
    folds = [row["fold"] for row in data.read_rows("patient/published.csv")]

    def part(fold: str, *, inside: bool) -> tuple[Dialogue, ...]:
        return tuple(turn for turn, own in zip(turns, folds, strict=True) if (own == fold) == inside)

    splits = [(replace(corpus, dialogues=part(k, inside=False)), part(k, inside=True)) for k in sorted(set(folds))]
    return metrics_table("Published folds", {"Bedside": [each for fold in setting.predict(splits) for each in fold]})


def patterns(setting: Setting) -> str:
    corpus = data.patient()
    corpora = {"Logged ChatScript choice": data.with_logged_matches(corpus)}
    if setting.chatscript:
        corpora["Concepts"] = with_chatscript(corpus, setting.chatscript, patterns=False)
        corpora["Concepts and patterns"] = with_chatscript(corpus, setting.chatscript)
    return metrics_table("Patient with", {name: setting.cross_validate(own) for name, own in corpora.items()})


def intents(setting: Setting) -> str:
    off_topic = data.read_dialogues("clinc150/test-out-of-scope.csv")
    runs, accuracy, refused = {}, defaultdict(list), defaultdict(list)
    for name, size in INTENT_SETS:
        corpus, test = data.intents(name, size), data.read_dialogues(f"{name}/test.csv")
        asked = [*test, *(off_topic if name == "clinc150" else ())]
        [own] = setting.predict([(corpus, asked)])
        runs[f"{name}, {size}"] = own[: len(test)]
        guesses = {"Bedside": [each.guesses[0] for each in own]}
        guesses |= {peer.name: peer.guesses(corpus, peer.tune(corpus), asked) for peer in PEERS}
        for ranker, found in guesses.items():
            accuracy[ranker].append(percent(are_right(found, asked)))
            if len(asked) > len(test):
                level = np.quantile([each.confidence for each in found[: len(test)]], 1 - ANSWERED_IN_SCOPE)
                refused[ranker].append(percent([bool(each.confidence < level) for each in found[len(test) :]]))
        if len(asked) > len(test):
            refused["Bedside, at its own threshold"].append(percent(metrics(own[len(test) :]).out_of_scope_refused))
    tables = {("Accuracy", *runs): accuracy, ("Out of scope, refused", *[*runs][2:]): refused}
    peers = (format_table(header, [[name, *row] for name, row in rows.items()]) for header, rows in tables.items())
    return "\n\n".join([metrics_table("Intents", runs), *peers])


def curve(setting: Setting) -> str:
    """From names alone upward. The patient is tested on its last 30 dialogues."""
    corpus, splits = data.patient(), dict[str, Split]()
    for size in (0, 1, 3, 10, 30, 64):
        splits[f"patient, {size} dialogues"] = replace(corpus, dialogues=corpus.dialogues[:size]), corpus.dialogues[64:]
    for name in ("banking77", "clinc150"):
        test, questions = data.read_dialogues(f"{name}/test.csv"), data.intents(name, 10).questions
        for size in (0, 1, 2, 5, 10):
            fewer = tuple(replace(question, variants=question.variants[:size]) for question in questions)
            splits[f"{name}, {size} variants"] = Corpus(fewer), test
    table = metrics_table("Learning curve", dict(zip(splits, setting.predict(list(splits.values())), strict=True)))
    rows = [
        [name, percent(are_right(KERNEL.guesses(training, KERNEL.tune(training), test), test))]
        for name, (training, test) in splits.items()
    ]
    return f"{table}\n\n{format_table([KERNEL.name, 'Accuracy'], rows)}"


def events(setting: Setting) -> str:
    ranker = train_questions(events_with_responses(), encoder=setting.encoder).ranker
    test = data.read_dialogues("events/test.csv")
    runs = {"Own earlier guesses": predict_dialogues(ranker, test), "True earlier rows": _after_true_rows(ranker, test)}
    return metrics_table("Events, with", runs)


def _after_true_rows(ranker: QuestionRanker, test: Sequence[Dialogue]) -> list[HeldOut]:
    held_out = []
    for dialogue in test:
        turns = dialogue.turns
        rows = [
            Exchange(x.text, (Guess(x.questions[0], 1.0),), "answer", x.questions, "", (x.response,)) for x in turns
        ]
        found = ranker.interpret([turn.text for turn in turns], [rows[:at] for at in range(len(rows))])
        held_out += [
            HeldOut(turn.text, turn.questions, None, None, each.guesses, each.decision)
            for turn, each in zip(turns, found, strict=True)
        ]
    return held_out


def paper(setting: Setting) -> str:
    corpus = with_chatscript(data.patient(), setting.chatscript) if setting.chatscript else data.patient()
    return paper_experiments(corpus, encoder=setting.encoder)


PARTS: dict[str, Callable[[Setting], str]] = {
    **{part.__name__: part for part in (patient, published, patterns, intents, curve, events, paper)},
    "speed": lambda setting: questions_speed.speed(setting.encoder),
    "scale": lambda setting: questions_speed.scale(setting.encoder),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--chatscript", type=Path, help="a checkout of OSU-slatelab/vp-chatscript")
    parser.add_argument("--encoder", help="another encoder than the default, by name or folder")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    setting = Setting(load_encoder(arguments.encoder), arguments.chatscript)
    for name in arguments.parts or PARTS:
        print(PARTS[name](setting), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
