from argparse import Namespace

from authoring.editing.characters import character_named
from authoring.exchange.exporting import export_character


def run(options: Namespace) -> None:
    character = character_named(options.name)
    options.file.write_bytes(export_character(character, options.file.name, names=not options.without_names))
    print(f"Wrote {options.file}.")
