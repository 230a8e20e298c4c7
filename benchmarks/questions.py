"""Every figure of the question ranker in docs/results.md, beside its peers.

Run `python -m benchmarks.questions --peers PYTHON --chatscript VP_CHATSCRIPT`, or name some of the parts.
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import data, questions_speed
from benchmarks.chatscript_patient import with_chatscript
from benchmarks.peers import run_peer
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
    peers: str | None
    chatscript: Path | None

    def predict(self, splits: Sequence[Split]) -> list[list[HeldOut]]:
        predictions, ranker = [], None
        for corpus, test in splits:
            ranker = train_questions(corpus, encoder=self.encoder, previous=ranker).ranker
            predictions.append(predict_dialogues(ranker, test))
        return predictions

    def cross_validate(self, corpus: Corpus) -> list[HeldOut]:
        return [each for fold in self.predict(folds_of(corpus)) for each in fold]

    def ask_peers(self, names: Sequence[str], splits: Sequence[Split]) -> dict[str, list[list[bool]]]:
        """Which test turns each peer gets right, in each split."""
        tasks = [questions_speed.peer_task(*split) for split in splits]
        truths = [[turn.questions for dialogue in test for turn in dialogue.turns] for _, test in splits]
        return {
            name: [
                [guess in truth for guess, truth in zip(outcome.predictions, own, strict=True)]
                for outcome, own in zip(run_peer(self.peers, name, tasks), truths, strict=True)
            ]
            for name in names
            if self.peers
        }


def folds_of(corpus: Corpus) -> list[Split]:
    return [split_fold(corpus, fold)[:2] for fold in range(FOLDS)]


def percent(share: float | Sequence[bool]) -> str:
    return f"{100 * np.mean(share):.1f}"


def metrics_table(title: str, runs: Mapping[str, Sequence[HeldOut]]) -> str:
    scores = {name: metrics(held_out) for name, held_out in runs.items()}
    rows = [[name, *(percent(getattr(own, field)) for field in COLUMNS.values())] for name, own in scores.items()]
    return format_table([title, *COLUMNS], rows)


def patient(setting: Setting) -> str:
    corpus = data.patient()
    own = setting.cross_validate(corpus)
    runs = {"Bedside": own, "Bedside without an encoder": replace(setting, encoder=None).cross_validate(corpus)}
    rare, rows = rare_questions(own), []
    is_rare = np.array([bool(rare.intersection(each.questions)) for each in own])
    for name, folds in setting.ask_peers(["Linear SVM", "mpnet"], folds_of(corpus)).items():
        right = np.concatenate(folds)
        test = mcnemar(right, [each.right for each in own])
        rows.append([name, percent(right.mean()), percent(right[is_rare].mean()), f"{test.p_value:.1g}"])
    peers = format_table(["Peer", "Accuracy", "Rare", "McNemar p against Bedside"], rows)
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
    splits = [(data.intents(name, size), data.read_dialogues(f"{name}/test.csv")) for name, size in INTENT_SETS]
    names = [f"{name}, {size}" for name, size in INTENT_SETS]
    off_topic = data.read_dialogues("clinc150/test-out-of-scope.csv")
    predictions = setting.predict([*splits, *((corpus, off_topic) for corpus, _ in splits[2:])])
    refused = [percent(metrics(each).out_of_scope_refused) for each in predictions[4:]]
    peers = setting.ask_peers(["Linear SVM", "mpnet"], splits)
    return "\n\n".join(
        [
            metrics_table("Intents", dict(zip(names, predictions[:4], strict=True))),
            format_table(["Peer", *names], [[name, *map(percent, right)] for name, right in peers.items()]),
            format_table(["Out of scope", *names[2:]], [["Not answered", *refused]]),
        ]
    )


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
    base = setting.ask_peers(["Base recipe"], list(splits.values())).get("Base recipe", [])
    rows = [[name, percent(right)] for name, right in zip(splits, base, strict=False)]
    return f"{table}\n\n{format_table(['Base recipe', 'Accuracy'], rows)}"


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
    "speed": lambda setting: questions_speed.speed(setting.encoder, setting.peers),
    "scale": lambda setting: questions_speed.scale(setting.encoder),
    "setfit": lambda setting: questions_speed.against_setfit(setting.encoder, setting.peers),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has benchmarks/requirements-peers.txt")
    parser.add_argument("--chatscript", type=Path, help="a checkout of OSU-slatelab/vp-chatscript")
    parser.add_argument("--encoder", help="another encoder than the default, by name or folder")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    setting = Setting(load_encoder(arguments.encoder), arguments.peers, arguments.chatscript)
    for name in arguments.parts or PARTS:
        print(PARTS[name](setting), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
