from argparse import Namespace

from authoring.base.files import replacing
from authoring.editing.characters import character_named
from authoring.exchange.exporting import export_character


def run(options: Namespace) -> None:
    character = character_named(options.name)
    with replacing(options.file) as output:
        output.write(export_character(character, options.file.name, names=not options.without_names))
    print(f"Wrote {options.file}.")
