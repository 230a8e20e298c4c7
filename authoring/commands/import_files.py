import sys
from argparse import Namespace

from django.db import transaction

from authoring.editing.characters import create_character, find_character
from authoring.exchange.files import files_at
from authoring.exchange.importing import import_readings, read_files


def run(options: Namespace) -> None:
    readings = read_files(files_at(options.files), bot=options.bot, character=find_character(options.character))
    with transaction.atomic():
        character = find_character(options.character) or create_character(options.character, owner=None)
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
