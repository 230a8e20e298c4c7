"""The features of a situation, of an intention, and of how the two fit together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ranking.responses.repertoire import Option
from ranking.responses.situation import Situation


@dataclass(frozen=True, slots=True)
class Fit:
    """A way in which an option suits a situation. Its weight is shared by all classes, and starts at `prior`."""

    words: str
    prior: float = 0.0


FITS = {
    "on focus": Fit("it is about what the turn is about", 1.0),
    "off focus": Fit("it brings up something that the turn did not", -0.1),
    "misses focus": Fit("it leaves out something that the turn is about"),
    "same focus": Fit("it is about exactly what the turn is about"),
    "on topic": Fit("it is on the turn's topic", 0.5),
    "about known": Fit("it is about something already established"),
    "about unknown": Fit("it is about something not yet established"),
    "asks known": Fit("it asks for something already established", -2.0),
    "repeats": Fit("it has been said before", -0.25),
    "same subject": Fit("it keeps to the subject of the last reply"),
}


def fits(option: Option, situation: Situation) -> list[str]:
    """Names from `FITS`, once for each time that they apply, and again for the option's speech act."""
    intention = option.intention
    about = {*intention.focus, *intention.attributes}
    shared, known = len(about & situation.focus), len(about & situation.known)
    counts = {
        "on focus": shared,
        "off focus": len(about) - shared,
        "misses focus": len(situation.focus) - shared if about else 0,
        "same focus": bool(about) and about == situation.focus,
        "on topic": bool(intention.topic) and intention.topic in (situation.topic, *situation.focus),
        "about known": known,
        "about unknown": len(about) - known,
        "asks known": known if intention.speech_act == "ask" else 0,
        "repeats": any(response.name in situation.said for response in option.responses),
        "same subject": bool(intention.focus) and intention.focus == situation.last_intention.focus,
    }
    names = [name for name, count in counts.items() for _ in range(count)]
    return names + [f"{name}:{intention.speech_act}" for name in names if intention.speech_act]


def paper_evidence(situation: Situation) -> list[str]:
    """The paper knows one thing about the user: the focus of attention."""
    return ["always:", *(f"focus:{name}" for name in sorted(situation.focus))]


def full_evidence(situation: Situation) -> list[str]:
    focus, known = sorted(situation.focus), sorted(situation.known)
    return [
        *situation.evidence,
        *(f"focus:{name}" for name in focus),
        *(f"known:{name}" for name in known),
        f"whole focus:{' '.join(focus)}",
        f"all known:{' '.join(known)}",
    ]


def intention_parts(option: Option) -> list[str]:
    """The paper's rTopic, rFocus, rFlf, rBlf and rDa."""
    intention = option.intention
    return [
        f"topic:{intention.topic}",
        f"speech act:{intention.speech_act}",
        f"grounding act:{intention.grounding_act}",
        *(f"focus:{name}" for name in intention.focus),
        *(f"attribute:{name}" for name in intention.attributes),
    ]


@dataclass(frozen=True, slots=True)
class FeatureSet:
    """Each piece of evidence is crossed with each part of an intention."""

    evidence: Callable[[Situation], Sequence[str]]
    fits: Callable[[Option, Situation], Sequence[str]]


DEFAULT_FEATURES = FeatureSet(full_evidence, fits)
PAPER_FEATURES = FeatureSet(paper_evidence, lambda option, situation: ())
