import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from authoring.assessment.matching import diagnosis_in, named_in
from authoring.assessment.models import StageItem
from authoring.editing.characters import create_character
from authoring.exchange.exporting import export_character
from tests.workbench.conftest import import_text

ITEMS = [
    ("examination", "Abdomen", "Tender under the right ribs."),
    ("tests", "Chest X-ray", "Clear."),
    ("differential", "Acute cholecystitis", ""),
    ("summary", "Fever", ""),
]


@pytest.fixture
def station(teacher, author):
    for stage, name, finding in ITEMS:
        author.post("stages", stage=stage, name=name, finding=finding)
    film, details = io.BytesIO(), Image.Exif()
    details[270] = "A real patient's name"
    Image.new("L", (40, 30), 90).save(film, "JPEG", exif=details)
    author.post(
        "change-stage-item",
        StageItem.objects.get(stage="tests").pk,
        picture=SimpleUploadedFile("x.jpg", film.getvalue()),
    )
    return teacher.set()


def test_a_whole_station_is_sat_in_order_and_each_stage_carries_marks(teacher, station):
    sam, picture = teacher.enrol("Sam"), f"pictures/{StageItem.objects.get(stage='tests').picture_id}/"
    sam.sit(station, "are you a smoker")
    assert sam.send("say/", text="any alcohol").status_code == 422
    assert "Tender" not in sam.read()
    sam.submit("ask-for/", stage="examination", text="I'd like to feel her tummy")
    assert "Tender under the right ribs." in sam.read()
    for _ in range(2):
        sam.submit("finish/", stage="examination")
    assert sam.client.get(sam.page + picture).status_code == 404
    sam.submit("ask-for/", stage="tests", text="CXR please")
    assert b"real patient" not in (image := sam.client.get(sam.page + picture).content)
    sam.submit("finish/", stage="tests")
    sam.send("write/", stage="differential", texts=["pancreatitis", "", "cholecystitis"])
    sam.submit("finish/", stage="differential")
    sam.send("write/", stage="summary", texts=["Two days of pain, with no fever."])
    sam.submit("finish/", stage="summary")

    assert Image.open(io.BytesIO(image)).size == (40, 30)
    assert (sam.attempt.score, len(sam.attempt.missed)) == (4 / 8, 4)


def test_a_stage_that_is_added_later_moves_no_finished_grade(teacher, author):
    sam = teacher.enrol("Sam")
    sam.sit(teacher.set(), "are you a smoker")

    author.post("stages", stage="differential", name="Gout")

    assert ("Score: 25%" in sam.read(), "Gout" in sam.read()) == (True, False)


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("heart attack", "Acute myocardial infarction"),
        ("?MI", "Acute myocardial infarction"),
        ("myocardial infraction", "Acute myocardial infarction"),
        ("GERD", "Gastro-oesophageal reflux"),
        ("hypothyroidism", None),
        ("not an MI", None),
        ("gout, MI, reflux", None),
    ],
)
def test_a_diagnosis_is_matched_by_its_synonyms_and_not_by_its_opposite_or_a_list(line, found):
    names = ("Acute myocardial infarction", "Gastro-oesophageal reflux", "Hyperthyroidism")
    items = [StageItem(pk=n + 1, stage="differential", name=name) for n, name in enumerate(names)]

    assert getattr(diagnosis_in(line, items), "name", None) == found


@pytest.mark.parametrize(
    ("request_", "found"),
    [
        ("FBC, U&Es and an EKG", ["Full blood count", "Urea and electrolytes", "ECG"]),
        ("abdominal xray", []),
        ("everything", []),
    ],
)
def test_a_request_finds_the_tests_that_it_names(request_, found):
    names = ("Full blood count", "Urea and electrolytes", "ECG", "Chest X-ray")
    items = [StageItem(pk=n + 1, stage="tests", name=name) for n, name in enumerate(names)]

    assert [each.name for each in named_in(request_, items)] == found


def test_stages_are_taken_from_the_script(character, author):
    script = "# Mr Lee\n\n## History\n\n- Onset: It began on Monday.\n\n"
    script += "## Examination findings\n\n- Abdomen: Soft.\n- ECG: Sinus rhythm.\n\n## Diagnosis\n\nGallstones.\n"
    import_text(character, script_md=script)

    for _ in range(2):
        author.post("stages", script="yes")

    assert list(character.stage_items.values_list("stage", "name", "finding")) == [
        ("examination", "Abdomen", "Soft."),
        ("tests", "ECG", "Sinus rhythm."),
        ("differential", "Gallstones", ""),
    ]


def test_stages_and_their_pictures_survive_an_export(station, published):
    moved = create_character("Moved", owner=None)

    import_text(moved, all_json=export_character(published, ".json"))

    assert list(moved.stage_items.values_list("stage", "name", "finding")) == ITEMS
    assert moved.stage_items.get(stage="tests").picture


def test_a_file_that_is_no_picture_is_refused(station, author):
    upload = SimpleUploadedFile("x.svg", b"<svg><script>alert(1)</script></svg>")

    assert author.post("change-stage-item", StageItem.objects.first().pk, picture=upload).status_code == 422
