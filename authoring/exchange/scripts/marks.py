"""Reads an item of a mark scheme, with what it is worth."""

import re

from authoring.exchange.scripts.blocks import Block
from authoring.exchange.scripts.station import Entry

_NUMBER = r"\d{1,2}(?:\.\d+)?|½"
_UNIT = r"(?:marks?|points?|pts?)"
_WORTH = re.compile(
    rf"\s*(?:[(\[]\s*/?({_NUMBER})\s*{_UNIT}?\s*[)\]]|[–—:,-]?\s*({_NUMBER})\s*{_UNIT}|\s[–—/-]\s*({_NUMBER}))\.?$"
    rf"|^[(\[]?({_NUMBER})\s*{_UNIT}[)\]]?\s*(?:[–—:-]|for)?\s*",
    re.IGNORECASE,
)
_SCORE_CELL = re.compile(rf"(?:[\s/,☐□✓()\[\]_-]|{_NUMBER}|{_UNIT})*", re.IGNORECASE)


def read_mark(heading: str, block: Block) -> Entry:
    cells = list(filter(None, (block.label, block.text, *block.more)))
    scores = [cell for cell in cells if len(cell) < 20 and _SCORE_CELL.fullmatch(cell)]
    text = ": ".join(cell for cell in cells if cell not in scores)
    text = re.sub(r"\s+(?:Yes ?/ ?No|Y ?/ ?N)$", "", text)
    worths = [number for cell in scores for number in re.findall(_NUMBER, cell)]
    if found := _WORTH.search(text):
        text, worths = text.replace(found[0], "", 1).rstrip(" :"), [next(filter(None, found.groups()))]
    weight = max((0.5 if each == "½" else float(each) for each in worths), default=1) or 1
    if not text or re.match(r"(?:total|pass mark|maximum|score\b)", text, re.IGNORECASE):
        return Entry("examiner", ": ".join(cells), heading)
    return Entry("mark", text, heading, weight=weight)
