import re

import pytest
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from authoring.accounts.tokens import create_token
from authoring.dialogues.models import Turn
from authoring.editing.characters import create_character
from tests.workbench.conftest import QUESTIONS, import_text, run_waiting_jobs


def client_for(character, user):
    return Client(headers={"Authorization": f"Bearer {create_token(character, 'test', 'full', by=user)}"})


@pytest.fixture
def api(character, owner):
    return client_for(character, owner.user)


def post(api, path, **body):
    return api.post(f"/api/{path}", body, content_type="application/json")


def test_a_program_imports_trains_chats_and_gets_a_score(character, owner, api):
    tagged = b"response,class,text,tags\nouch,Where does it hurt?,In my lower back.,Pain3"
    sheets = [SimpleUploadedFile("q.csv", QUESTIONS.encode())]
    assert api.post("/api/import", {"files": sheets}).json()["added"]["question"] == 5
    character.responses.filter(text="In my lower back.").delete()
    import_text(character, responses_csv=tagged)
    owner.post("add-checklist-items", question="Where does it hurt?")

    job = post(api, "train", publish=True).json()
    run_waiting_jobs()
    status = api.get(f"/api/jobs/{job['id']}").json()
    assert (job["state"], status["state"], status["model"], status["published"]) == ("queued", "done", 1, True)

    dialogue = post(api, "dialogues", learner="Sam").json()["id"]
    turn = post(api, f"dialogues/{dialogue}/turns", text="where does it hurt").json()
    assert (turn["reply"], turn["tags"], turn["question"]) == ("In my lower back.", ["Pain3"], "Where does it hurt?")
    assert (turn["decision"], len(turn["alternatives"])) == ("answer", 4)
    assert post(api, f"dialogues/{dialogue}/finish").json()["score"] == 1
    assert b"where is the pain" in api.get("/api/export?format=csv").content


def test_a_retried_turn_is_logged_once(published, api):
    turns = f"dialogues/{post(api, 'dialogues').json()['id']}/turns"

    first, again = (post(api, turns, text="do you smoke", request_id="a1").json() for _ in range(2))

    assert first == again
    assert Turn.objects.filter(text="do you smoke").count() == 1
    assert post(api, turns, text="do you drink", request_id="a1").status_code == 409


def test_a_token_reaches_only_its_own_character(published, owner, api):
    other = client_for(create_character("Other", owner=owner.user), owner.user)
    dialogue = post(api, "dialogues").json()["id"]

    assert post(other, f"dialogues/{dialogue}/turns", text="hello").status_code == 404
    assert other.get(f"/api/jobs/{published.jobs.get().pk}").status_code == 404


def test_a_revoked_token_stops_working(published, owner, api):
    owner.post("revoke-token", published.api_tokens.get().pk)

    assert post(api, "dialogues").status_code == 401


def test_every_error_has_a_message(patient, api):
    errors = [
        post(api, "dialogues"),
        post(api, "dialogues/x/turns"),
        api.post("/api/dialogues/x/turns", "{", content_type="application/json"),
        api.get("/api/export?format=pdf"),
        api.post("/api/import", {"files": [SimpleUploadedFile("q.csv", b"nothing")]}),
    ]

    assert [error.status_code for error in errors] == [503, 422, 400, 422, 422]
    assert all(error.json()["message"] for error in errors)


def test_the_openapi_document_lists_the_endpoints():
    assert "/api/dialogues/{dialogue_id}/turns" in Client().get("/api/openapi.json").json()["paths"]


def test_the_reference_page_loads_its_scripts_from_this_server():
    page = Client().get("/api/docs").text

    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert "/static/ninja/swagger-ui-bundle.js" in addresses
    assert all(finders.find(address.removeprefix("/static/")) for address in addresses)


def test_a_request_past_the_size_limit_is_told_the_limit(patient, author):
    api = Client(headers={"Authorization": f"Bearer {create_token(patient, 'course', 'chat', by=author.user)}"})
    long = "a" * 3_000_000

    for response in (
        api.post("/api/dialogues", {"learner": long}, content_type="application/json"),
        author.post("add-variants", patient.questions.first().pk, variants=long),
    ):
        assert response.status_code == 422
        assert "at most 2.5 MB of text" in response.json()["message"]
