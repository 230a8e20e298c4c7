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
    for project in (reading.bot_import for reading in readings if reading.bot_import):
        answered, rules = project.counts["labelled rules with an answer"], project.counts["labelled rules"]
        if rules:
            print(f"{answered:,} of {rules:,} labelled rules have an answer.")
        if project.other_bots:
            print(f"This is the bot {project.bot}. Import another with --bot: {', '.join(project.other_bots)}.")
    print(f"{character}: {outcome.summary}.")
