"""Turns Ohio State's public interviews into a question sheet and a dialogue sheet.

Usage: python -m benchmarks.patient_sheets vp-cnn-bea/data/corrected.tsv FOLDER
"""

import argparse
import csv
import re
from collections import Counter
from pathlib import Path

from benchmarks.data import OUT_OF_SCOPE

EMOTION_TAG = re.compile(r"\[.*?\]")


def convert(source: Path, folder: Path) -> None:
    """A question's answer is what the ChatScript patient most often said when it recognised that question."""
    turns, dialogue = [], 0
    replies: dict[str, Counter[str]] = {}
    for line in source.read_text(encoding="utf-8").splitlines():
        if line.startswith("#STARTDIALOGUE"):
            dialogue += 1
            continue
        text, question, reply, matched, *_ = (" ".join(cell.split()) for cell in line.split("\t"))
        turns.append((dialogue, text, OUT_OF_SCOPE if question == "none" else question))
        if question != "none":
            replies.setdefault(question, Counter()).update([EMOTION_TAG.sub("", reply).strip()] * (matched == question))
    answers = [(question, max(said, key=said.__getitem__, default="")) for question, said in replies.items()]
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in (
        ("questions", [("question", "answer"), *answers]),
        ("dialogues", [("dialogue", "text", "question"), *turns]),
    ):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as sheet:
            csv.writer(sheet).writerows(rows)
    print(f"Wrote {len(answers)} questions and {len(turns):,} turns in {dialogue} dialogues to {folder}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    convert(**vars(parser.parse_args()))
