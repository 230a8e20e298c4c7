import json
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from ranking.bank import load_bank
from ranking.language.server import CALLS_AT_ONCE
from tests.installation import free_port, wait_for
from tests.language_server import KEY
from tests.llama import convert

SCRIPT = "# History\n\nOnset: It started two days ago.\n\nSmoking: I smoke ten a day.\n\nJob: I drive a bus.\n"
DOUBTFUL = "what about the other thing?"
TURN_ON = """
from authoring.language.models import Consent
Consent.objects.create(character=Character.objects.get(name="Mr Lee"), host="127.0.0.1", reads=True)
"""


def reading_with(bedside, url, seconds):
    bedside.environment |= {"BEDSIDE_LM_URL": url, "BEDSIDE_LM_MODEL": "small", "BEDSIDE_LM_KEY": KEY}
    bedside.environment |= {"BEDSIDE_LM_SECONDS": str(seconds), "BEDSIDE_ENCODER": "none"}
    (bedside.folder / "lee.md").write_text(SCRIPT)
    bedside.run("import", "--character", "Mr Lee", "lee.md")
    bedside.run("train", "Mr Lee")
    bedside.python(TURN_ON)


def test_a_model_that_hangs_on_a_whole_class_keeps_nobody_else_waiting(bedside, language_server):
    language_server.script[:] = [language_server.hang]
    reading_with(bedside, language_server.url, 120)
    api = bedside.serve("--processes=1").api("Mr Lee")

    def say(text):
        return api.post(f"dialogues/{api.post('dialogues')['id']}/turns", text=text)

    with ThreadPoolExecutor(CALLS_AT_ONCE) as learners:
        stuck = [learners.submit(say, DOUBTFUL) for _ in range(CALLS_AT_ONCE)]
        wait_for(lambda: len(language_server.requests) == CALLS_AT_ONCE, 60)
        assert "ten a day" in say("Do you smoke?")["reply"]
        assert say(DOUBTFUL)["read_by"] == ""
        assert not any(each.done() for each in stuck)
        language_server.released.set()
    assert {each.result()["read_by"] for each in stuck} == {"small"}

    bedside.run("backup", "all.zip")
    with zipfile.ZipFile(bedside.folder / "all.zip") as backup:
        assert not any(KEY.encode() in backup.read(name) for name in backup.namelist())
    assert KEY not in bedside.output
    bedside.stop()
    bedside.run("restore", "--replace", "all.zip")
    assert int(bedside.python("print(Usage.objects.get().calls)")) >= CALLS_AT_ONCE


@pytest.fixture
def llama_server(tmp_path):
    if not shutil.which("llama-server"):
        pytest.skip("llama.cpp is not installed")
    convert("HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path / "small.gguf")
    port = free_port()
    options = ["--model", tmp_path / "small.gguf", "--port", port, "--api-key", KEY, "--threads", 1, "--log-disable"]
    with subprocess.Popen(["llama-server", *map(str, options)]) as process:
        with httpx.Client(transport=httpx.HTTPTransport(retries=10)) as client:
            wait_for(lambda: client.get(f"http://127.0.0.1:{port}/health").is_success)
        yield f"http://127.0.0.1:{port}/v1"
        process.kill()


def test_a_real_server_reads_a_turn_and_the_reply_is_still_the_authors(bedside, llama_server):
    reading_with(bedside, llama_server, 300)
    reply = json.loads(bedside.run("ask", "Mr Lee", "--language-model", "--json", stdin=DOUBTFUL).stdout)["reply"]

    for words in sorted(
        [*(line.partition(": ")[2] for line in SCRIPT.splitlines()), *load_bank().replies.values()], key=len
    )[::-1]:
        reply = reply.replace(words, "")
    assert reply.strip() == ""
    usage = bedside.python("print(*Usage.objects.values_list('calls', 'failures', 'tokens').get())")
    calls, failures, tokens = map(int, usage.split())
    assert (calls, failures) == (1, 0) and tokens > 200
