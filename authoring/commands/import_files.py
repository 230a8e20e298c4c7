import sys
from argparse import Namespace
from contextlib import nullcontext

from authoring.editing.characters import find_character, new_character
from authoring.exchange.files import files_at
from authoring.exchange.importing import import_readings, read_files


def run(options: Namespace) -> None:
    existing = find_character(options.character)
    readings = read_files(files_at(options.files), bot=options.bot, character=existing)
    readings[0].package.bank = options.bank or readings[0].package.bank
    with nullcontext(existing) if existing else new_character(options.character, owner=None) as character:
        outcome = import_readings(character, readings, by=None)
    for notice in outcome.every_notice:
        print(notice, file=sys.stderr)
    for script in (reading.script for reading in readings if reading.script):
        answered, rules = script.counts["labelled rules with an answer"], script.counts["labelled rules"]
        if rules:
            print(f"{answered:,} of {rules:,} labelled rules have an answer.")
        if script.other_bots:
            print(f"This is the bot {script.bot}. Import another with --bot: {', '.join(script.other_bots)}.")
    print(f"{character}: {outcome.summary}.")
