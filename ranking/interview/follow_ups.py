"""Asks that mean nothing without the turn before: "anything else?", "tell me more", "could you repeat that?"."""

import re

_POLITELY = r"(?:sorry )?(?:(?:can|could|would|will) you (?:please )?)?"
_REPEAT = re.compile(
    rf"{_POLITELY}(?:repeat(?: that| it| yourself| what you said| the last \w+)?"
    r"|say (?:that|it) (?:again|one more time)"
    r"|say again|come again|pardon(?: me)?|i beg your pardon|what was that|what did you say|what"
    r"|i (?:did not|do not) (?:quite )?(?:catch|hear|get) (?:that|you)|i missed that)(?: again| for me| sorry)*"
)
_MORE = re.compile(
    rf"{_POLITELY}(?:(?:is|was) there )?(?:(?:any|some)thing (?:else|more)|what else|any (?:others|more)"
    r"|is that (?:all|it)"
    r"|(?:tell|say)(?: me)? (?:a )?(?:little )?(?:bit )?more(?: about (?:that|it|this|them))?|go on|carry on"
    r"|(?:elaborate|expand)(?: on (?:that|it|this))?)(?: for me)?"
)


def asks_to_repeat(text: str) -> bool:
    return bool(_REPEAT.fullmatch(text))


def asks_for_an_account(text: str) -> bool:
    """As "tell me about the pain" does."""
    return bool(re.search(r"\btell me (?:\w+ ){0,4}about\b", text))


def asks_for_more(text: str) -> bool:
    return bool(_MORE.fullmatch(text))
