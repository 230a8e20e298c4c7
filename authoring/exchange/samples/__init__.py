"""The sample patients, each built from its script. They are fictional and model-written."""

from dataclasses import dataclass
from importlib.resources import files

from django.contrib.auth.models import User
from django.db import transaction

from authoring.content.models import Character
from authoring.editing.characters import create_character
from authoring.exchange.files import File
from authoring.exchange.importing import import_readings, read_files


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    about: str


SAMPLES = {
    "abdominal-pain": Sample("Maria Okafor (demo)", "Abdominal pain, with every line in the patient’s words"),
    "low-mood": Sample("Tom Hale (sample)", "Low mood, written to the actor in tables and prose"),
    "wheezy-child": Sample("Nadia Rahman (sample)", "A baby’s cough, told by his mother"),
}
DEMO = "abdominal-pain"
DEMO_NAME = SAMPLES[DEMO].name


@transaction.atomic
def create_sample(key: str = DEMO, *, owner: User | None = None) -> Character:
    """From its script, and any interview that lies beside that."""
    character = create_character(SAMPLES[key].name, owner=owner)
    paths = [path for ending in (".md", ".csv") if (path := files(__name__) / f"{key}{ending}").is_file()]
    import_readings(character, read_files([File(path.name, path.read_bytes()) for path in paths]), by=owner)
    return character
