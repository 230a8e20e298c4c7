"""The paper's comparison: its ranker, its three baselines and the default, class by class."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ranking.corpus import Corpus, Dialogue, Response
from ranking.encoder import Encoder
from ranking.evaluation import FOLDS
from ranking.questions import QuestionRanker, train_questions
from ranking.responses.baselines import BASELINES
from ranking.responses.choice import Chooser
from ranking.responses.evaluation import guess_questions, is_right, situation_for, splits
from ranking.responses.features import PAPER_FEATURES
from ranking.responses.picks import Picks
from ranking.responses.repertoire import Repertoire
from ranking.responses.situation import Situation
from ranking.responses.training import examples_in, labelled_turns, train_chooser, train_observer
from ranking.responses.weights import Example, train_weights

Ranker = Callable[[str, Situation], Response | None]

_PAPER, _DEFAULT, _CHAT = "Paper", "Default", "Chat"
_COLUMNS = (*BASELINES, _PAPER, _DEFAULT, _CHAT)
_SETTINGS = ("With the true class", "End to end")
_KEY = """\
Trigram, MaxEnt+LM and tf-idf are the paper's surface-based baselines. Paper is its intention-based ranker.
Chat is the default ranker with every turn's focus and known hidden, and derived as in a live chat.
End to end, the question ranker reads the turn's text and the earlier rows."""


def response_experiments(
    corpus: Corpus,
    *,
    encoder: Encoder | None,
    previous: QuestionRanker | None = None,
    test: Sequence[Dialogue] | None = None,
    folds: int = FOLDS,
) -> str:
    """Two printable tables of the share of turns given the right intention. Empty if no turn names its response."""
    repertoire = Repertoire(corpus)
    turns: Counter[str] = Counter()
    right: Counter[tuple[str, str, str]] = Counter()
    for split in splits(corpus, test, folds):
        observer = train_observer(repertoire, split.training.dialogues)
        rankers = _rankers(repertoire, examples_in(observer, split.training.dialogues))
        labelled = list(labelled_turns(observer, split.test.items()))
        in_chat = labelled_turns(observer, ((at, hide_columns(dialogue)) for at, dialogue in split.test.items()))
        guesses = guess_questions(train_questions(split.training, encoder=encoder, previous=previous).ranker, labelled)
        for one, hidden, guess in zip(labelled, in_chat, guesses, strict=True):
            true = repertoire.responses[one.turn.response]
            turns[true.response_class] += 1
            for setting, question in zip(_SETTINGS, (None, guess), strict=True):
                seen = situation_for(observer, one, question)
                chosen = {name: ranker(*seen) for name, ranker in rankers.items()}
                chosen[_CHAT] = rankers[_DEFAULT](*situation_for(observer, hidden, question))
                for name, response in chosen.items():
                    right[setting, true.response_class, name] += is_right(repertoire, response, true.name)
    return "\n\n".join([*(_table(setting, turns, right) for setting in _SETTINGS), _KEY]) if turns else ""


def hide_columns(dialogue: Dialogue) -> Dialogue:
    return replace(dialogue, turns=tuple(replace(turn, focus=None, known=None) for turn in dialogue.turns))


def _rankers(repertoire: Repertoire, examples: list[Example]) -> dict[str, Ranker]:
    texts = {name: [r for option in options for r in option.responses] for name, options in repertoire.options.items()}
    by_class: dict[str, list[Example]] = {}
    for example in examples:
        by_class.setdefault(repertoire.responses[example.response].response_class, []).append(example)

    def baseline(name: str) -> Ranker:
        trained = {key: BASELINES[name](texts[key], members) for key, members in by_class.items()}
        return lambda key, situation: (
            trained[key](situation) if key in trained else next(iter(texts.get(key, ())), None)
        )

    def by_intention(chooser: Chooser) -> Ranker:
        return lambda key, situation: chooser.choose(key, situation).response

    paper = Chooser(repertoire, train_weights(repertoire, examples, PAPER_FEATURES), Picks({}, {}), needs_facts=False)
    return {
        **{name: baseline(name) for name in BASELINES},
        _PAPER: by_intention(paper),
        _DEFAULT: by_intention(train_chooser(repertoire, examples, needs_facts=False)),
    }


def _table(setting: str, turns: Counter[str], right: Counter[tuple[str, str, str]]) -> str:
    width = max(map(len, [setting, *turns]))

    def line(label: str, cells: Sequence[object]) -> str:
        return f"{label:<{width}}" + "".join(f"{cell:>11}" for cell in cells)

    def row(label: str, classes: Sequence[str]) -> str:
        total = sum(turns[key] for key in classes)
        shares = [sum(right[setting, key, name] for key in classes) / total for name in _COLUMNS]
        return line(label, [total, *(f"{100 * share:.1f}" for share in shares)])

    rows = [row(key, [key]) for key in sorted(turns)]
    return "\n".join([line(setting, ["Turns", *_COLUMNS]), *rows, row("All", list(turns))])
