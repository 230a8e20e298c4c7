import re

import httpx

from tests.installation import PASSWORD, wait_for


def test_a_first_start_whose_download_fails_still_gives_a_demo_that_talks(bedside, tmp_path, language_server):
    # That server answers no GET, so it stands in for a hub that is down.
    bedside.environment |= {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": language_server.url}
    bedside.environment["HF_HUB_CACHE"] = bedside.environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    assert "encoder" in bedside.run("fetch", status=1).stderr
    bedside.serve("--processes=1")
    wait_for(lambda: "(train) took" in bedside.output)

    assert "word features alone" in bedside.python("print(Model.objects.get(is_published=True).encoder_fault)")
    assert "No" in bedside.run("ask", "Maria Okafor (demo)", stdin="Have you had diarrhoea?").stdout


def test_signing_in_works_behind_an_https_proxy(imported):
    imported.api("Mr Lee")
    imported.environment["BEDSIDE_URL"] = "https://bedside.example.edu"
    imported.serve("--processes=1", "--no-worker")
    as_the_proxy = {"Host": "bedside.example.edu", "X-Forwarded-For": "192.0.2.7"}
    page = httpx.get(f"{imported.address}/sign-in/", headers=as_the_proxy)
    form = {"username": "ada", "password": PASSWORD}
    form["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    browser = {"Origin": "https://bedside.example.edu", "Cookie": page.headers["Set-Cookie"].split(";")[0]}

    signed_in = httpx.post(f"{imported.address}/sign-in/", data=form, headers=as_the_proxy | browser)

    [session] = [each for each in signed_in.headers.get_list("Set-Cookie") if each.startswith("sessionid")]
    assert "Secure" in session
    assert "Mr Lee" in httpx.get(imported.address, headers=as_the_proxy | {"Cookie": session.split(";")[0]}).text


def test_a_server_on_the_network_answers_to_any_name_and_a_token_can_be_made_by_command(imported):
    imported.run("train", "Mr Lee", BEDSIDE_ENCODER="none")
    token = imported.run("token", "Mr Lee").stdout.split()[-1]
    imported.serve("--host=0.0.0.0", "--processes=1", "--no-worker")
    headers = {"Host": "teachers-laptop", "Authorization": f"Bearer {token}"}

    assert httpx.post(f"{imported.address}/api/dialogues", headers=headers).json()["character"] == "Mr Lee"
    assert httpx.get(f"{imported.address}/api/export", headers=headers).status_code == 403


def test_the_connections_fit_a_low_limit_on_open_files(bedside):
    code = """
import resource
from authoring.commands.web_server import _most_connections
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 400))
print(_most_connections(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""
    assert bedside.python(code) == "250 400"


def test_a_patient_talks_after_a_download_of_the_small_encoder_alone(imported):
    trained = imported.run("train", "Mr Lee", BEDSIDE_SECOND_ENCODER="")

    assert "with Xenova/all-MiniLM-L6-v2." in trained.stdout
