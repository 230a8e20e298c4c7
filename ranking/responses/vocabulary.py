"""The acts that an editor offers first. The ranker accepts any other name too."""

SPEECH_ACTS = {
    "inform": "States a fact",
    "affirm": "Says yes",
    "deny": "Says no",
    "ask": "Asks for something",
    "confirm": "Checks what was said",
    "offer": "Proposes something",
    "express": "Shows a feeling",
    "deflect": "Avoids the question",
    "greet": "Opens the dialogue",
    "thank": "Gives thanks",
    "close": "Ends the dialogue",
}
GROUNDING_ACTS = {
    "answer": "Answers what was asked",
    "acknowledge": "Shows that it heard",
    "accept": "Agrees to what was proposed",
    "reject": "Refuses what was proposed",
    "hold": "Needs something first",
    "repeat": "Says again what it said before",
    "not_understood": "Shows that it did not follow",
}


def name_key(name: str) -> str:
    """One spelling for the name of a fact, slot, topic or focus: `First name` is `first_name`."""
    return "_".join(name.casefold().replace("_", " ").split())
