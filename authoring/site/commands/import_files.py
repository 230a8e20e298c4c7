import sys
from argparse import Namespace

from django.db import transaction

from authoring.content.characters import create_character, find_character
from authoring.exchange.files import files_at
from authoring.exchange.importing import import_readings, read_files


def run(options: Namespace) -> None:
    readings = read_files(files_at(options.files))
    with transaction.atomic():
        character = find_character(options.character) or create_character(options.character, owner=None)
        outcome = import_readings(character, readings, by=None)
    for notice in outcome.notices:
        print(notice, file=sys.stderr)
    print(f"{character}: {outcome.summary}.")
