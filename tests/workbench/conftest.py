from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.contrib.contenttypes.management import create_contenttypes
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models.signals import post_migrate
from django.test import Client
from django.urls import reverse

from authoring.accounts.models import Role
from authoring.chat.turns import start_dialogue, take_turn
from authoring.editing.characters import create_character
from authoring.exchange.files import File
from authoring.exchange.importing import import_readings, read_files
from authoring.training.models import Job
from authoring.worker.retraining import train_now
from authoring.worker.tasks import run_job
from tests.workbench.course import teacher  # noqa: F401

# Emptying the database after each test would fill these two tables again, and Bedside reads neither.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
post_migrate.disconnect(create_contenttypes)

ANNOTATED_PATIENT = Path(__file__).parents[1] / "annotated_patient.json"
QUESTIONS = """question,variant,answer,topic
Where does it hurt?,where is the pain,In my lower back.,Pain
Where does it hurt?,show me where the pain is,,
Where does it hurt?,which part hurts,,
When did it start?,how long have you had the pain,Four days ago.,Pain
When did it start?,when did the pain begin,,
Do you smoke?,are you a smoker,Never.,Habits
Do you smoke?,do you smoke cigarettes,,
Do you drink?,do you drink alcohol,A beer on Fridays.,Habits
Do you drink?,any alcohol,,
Any allergies?,are you allergic to anything,,
"""
DIALOGUES = """dialogue,text,question
1,where is it sore,Where does it hurt?
1,since when,When did it start?
1,what is the capital of Peru,(out of scope)
2,do you smoke at all,Do you smoke?
2,where is it sore,Where does it hurt?
2,ever drink wine,
"""


@pytest.fixture(autouse=True)
def quick(settings, transactional_db):
    """Word features keep these tests quick. Commits are real, since jobs and undo depend on them."""
    settings.ENCODER = "none"


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def import_text(character, by=None, **files):
    """`questions_csv="…"` imports that text as questions.csv."""
    made = [File(".".join(name.rsplit("_", 1)), as_bytes(data)) for name, data in files.items()]
    return import_readings(character, read_files(made, character=character), by=by)


def create_annotated_patient():
    """A model-written patient with variants, concepts, facts, conditions and annotated dialogues, and no bank."""
    character = create_character("Maria Okafor", owner=None)
    import_text(character, patient_json=ANNOTATED_PATIENT.read_bytes())
    return character


def run_waiting_jobs():
    """Do what a worker would."""
    while job := Job.objects.filter(state=Job.State.QUEUED).last():
        run_job(job.pk)


def chat(character, *texts, learner="Sam Rivera"):
    dialogue = start_dialogue(character, learner)
    return dialogue, [take_turn(dialogue, text).exchange for text in texts]


class Member:
    """Someone signed in, who makes the requests that a live page makes."""

    def __init__(self, name, character, role=None):
        self.user, self.character, self.client = User.objects.create_user(name), character, Client()
        self.client.force_login(self.user)
        if role:
            character.memberships.create(user=self.user, role=role)

    def url(self, view, *arguments):
        return reverse(view, args=[self.character.pk, *arguments])

    def get(self, view, *arguments, **query):
        return self.client.get(self.url(view, *arguments), query)

    def read(self, view, *arguments, **query):
        response = self.get(view, *arguments, **query)
        assert response.status_code == 200
        return response.text

    def post(self, view, *arguments, **form):
        return self.client.post(self.url(view, *arguments), form, headers={"HX-Request": "true"})

    def send(self, view, *arguments, **body):
        return self.client.post(self.url(view, *arguments), body, content_type="application/json")

    def preview(self, **files):
        """As `import_text` takes them."""
        uploads = [SimpleUploadedFile(".".join(name.rsplit("_", 1)), as_bytes(data)) for name, data in files.items()]
        return self.post("preview-import", files=uploads)

    def confirm(self, preview, apply="one", **choices):
        job, digest = preview.context["job"], preview.context["preview"].digest
        return self.post("import-job", job.pk, digest=digest, apply=apply, **choices)

    def merge(self, source, into):
        """Keeping the replies of `into`, which is given by its text."""
        kept = self.character.questions.get(text=into)
        return self.post("merge-question", source, into=into, confirmed=kept.pk)

    def undo(self, action=None):
        return self.post("undo", (action or self.character.actions.filter(reversible=True).first()).pk)


@pytest.fixture
def character():
    return create_character("Mr Lee", owner=None)


@pytest.fixture
def patient(character):
    import_text(character, questions_csv=QUESTIONS, dialogues_csv=DIALOGUES)
    return character


@pytest.fixture
def published(patient):
    assert train_now(patient).state == Job.State.DONE
    return patient


@pytest.fixture
def owner(character):
    return Member("olive", character, Role.OWNER)


@pytest.fixture
def author(character):
    return Member("ada", character, Role.AUTHOR)


@pytest.fixture
def annotator(character):
    return Member("nat", character, Role.ANNOTATOR)
