"""Real processes are killed at bad moments. Nothing acknowledged is lost, and every job ends, with one model."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.installation import Installation, free_port, wait_for
from tests.workbench.conftest import QUESTIONS

# Enough new wordings that a training takes a few seconds.
SLOW = "question,variant\n" + "".join(f"Topic {n % 40}?,tell me about item {n} of topic {n % 40}\n" for n in range(800))


@pytest.fixture
def api(imported):
    imported.run("train", "Mr Lee")
    client = imported.api("Mr Lee")
    imported.serve()
    return client


def ask(api, text="do you smoke"):
    return api.post(f"dialogues/{api.post('dialogues')['id']}/turns", text=text)


def logged_turns(api):
    dialogues = api.get("export")["character"]["dialogues"]
    return [turn["text"] for dialogue in dialogues for turn in dialogue["turns"] if "log" in turn]


def jobs(bedside):
    return bedside.python("print([(job.state, job.attempt, hasattr(job, 'model')) for job in Job.objects.all()])")


@pytest.mark.parametrize("victim", ["worker", "server"])
def test_a_training_whose_process_is_killed_runs_again(api, imported, victim):
    api.upload("slow.csv", SLOW)
    job = api.wait_for_job(api.post("train", publish=True), "running")

    if victim == "worker":
        os.kill(imported.worker_pid(), signal.SIGKILL)
    else:
        imported.stop(signal.SIGKILL)
        imported.serve()

    assert ask(api)["model"] == 1
    assert api.wait_for_job(job)["model"] == 2
    assert jobs(imported) == "[('done', 2, True), ('done', 1, True)]"
    assert ask(api)["model"] == 2


def test_a_server_killed_in_an_import_keeps_all_that_it_acknowledged_and_none_of_the_import(api, imported):
    api.upload("edit.csv", "dialogue,text,question\nnew,any booze,Do you drink?")
    ask(api)
    before = api.get("export")
    log = "dialogue,text,question\n" + "".join(f"{n // 50},turn {n},New {n % 9}\n" for n in range(100_000))
    # On SQLite it is saved in steps. On PostgreSQL it is one transaction, which has then begun to write turns.
    wait_until_half_way = """
import time
from django.db import connection
half_way = {
    "sqlite": "SELECT 1 FROM dialogues_turn WHERE text = 'turn 0'",
    "postgresql": "SELECT 1 WHERE pg_sequence_last_value('dialogues_turn_id_seq') > 999",
}[connection.vendor]
cursor = connection.cursor()
for _ in range(3000):
    cursor.execute(half_way)
    if cursor.fetchone():
        print("half way")
        break
    time.sleep(0.05)
"""

    with ThreadPoolExecutor() as pool:
        upload = pool.submit(api.upload, "log.csv", log)
        assert imported.python(wait_until_half_way) == "half way"
        imported.stop(signal.SIGKILL)
        assert upload.exception()
    imported.serve()

    assert api.get("export") == before


def test_jobs_queued_in_a_redis_that_dies_still_run_once(tmp_path):
    if not shutil.which("redis-server") and not os.environ.get("CI"):
        pytest.skip("Redis is not installed")
    port = free_port()
    start_redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", tmp_path]
    bedside = Installation(tmp_path, REDIS_URL=f"redis://127.0.0.1:{port}/0", BEDSIDE_ENCODER="none")
    (tmp_path / "q.csv").write_text(QUESTIONS)
    for name in ("One", "Two"):
        bedside.run("import", "--character", name, "q.csv")
    one, two = bedside.api("One"), bedside.api("Two")
    processes = [subprocess.Popen(start_redis, stdout=subprocess.DEVNULL)]
    try:
        bedside.serve("--no-worker")
        sent = one.post("train", publish=True)
        processes[0].kill()
        unsent = two.post("train", publish=True)
        processes.append(bedside.start("worker"))
        time.sleep(3)
        processes.append(subprocess.Popen(start_redis, stdout=subprocess.DEVNULL))

        assert one.wait_for_job(sent)["published"]
        assert two.wait_for_job(unsent)["published"]
        assert jobs(bedside) == "[('done', 1, True), ('done', 1, True)]"
    finally:
        for process in processes:
            process.kill()
            process.wait()
        bedside.remove()


def test_a_damaged_model_refuses_clearly_until_it_is_retrained(api, imported):
    ask(api)
    imported.stop()
    imported.python("row = FilePart.objects.last(); row.data = bytes(row.data)[:-9] + b'damaged!!'; row.save()")
    imported.serve()

    with pytest.raises(HTTPError) as refusal:
        ask(api, "lost")
    assert (refusal.value.code, "damaged" in json.load(refusal.value)["message"]) == (503, True)

    api.wait_for_job(api.post("train", publish=True))
    assert ask(api)["reply"] == "Never."
    assert logged_turns(api) == ["do you smoke"] * 2


def test_every_turn_is_answered_and_logged_while_a_new_model_is_published(api):
    def chat_until_the_new_model():
        answers = [ask(api)]
        while answers[-1]["model"] == 1:
            time.sleep(0.3)
            answers.append(ask(api))
        return answers

    api.upload("edit.csv", "question,answer\nDo you smoke?,Ten a day.")
    ask(api)
    with ThreadPoolExecutor() as pool:
        chats = [pool.submit(chat_until_the_new_model) for _ in range(4)]
        api.post("train", publish=True)
    answers = [answer for chat in chats for answer in chat.result()]

    assert {(each["model"], each["reply"]) for each in answers} == {(1, "Never."), (2, "Ten a day.")}
    assert len(logged_turns(api)) == len(answers) + 1


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="Several machines need PostgreSQL and Redis")
def test_servers_and_workers_that_share_no_disk_work_together(imported, tmp_path):
    api, port = imported.api("Mr Lee"), free_port()
    imported.serve("--no-worker")
    commands = [["worker"], ["worker"], ["serve", "--no-worker", "--port", port]]
    others = [
        imported.start(*command, log=f"other{n}", BEDSIDE_HOME=str(tmp_path / f"machine{n}"))
        for n, command in enumerate(commands)
    ]
    try:
        api.upload("slow.csv", SLOW)
        api.wait_for_job(api.post("train", publish=True))
        turns = f"dialogues/{api.post('dialogues')['id']}/turns"
        api.post(turns, text="where does it hurt")
        wait_for(lambda: "Ctrl-C" in (tmp_path / "other2.log").read_text())
        api.address = f"http://127.0.0.1:{port}"
        assert api.post(turns, text="do you smoke")["reply"] == "Never."

        imported.python(
            "from authoring.training.jobs import *; request_job(Character.objects.get(), 'evaluate', by=None)"
        )
        wait_for(lambda: imported.python("print(Job.objects.get(kind='evaluate').state)") == "done")
        assert all("(fold)" in (tmp_path / f"other{n}.log").read_text() for n in range(2))
    finally:
        for process in others:
            process.kill()
            process.wait()


def test_the_health_checks_answer(api):
    assert json.load(urlopen(f"{api.address}/health/")) == {"database": "ok"}
    assert json.load(urlopen(f"{api.address}/health/jobs/")) == {"queued": 0, "running": 0, "stuck": False}


def test_djangos_deployment_check_is_clean_behind_https(bedside):
    check = [sys.executable, "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    environment = bedside.environment | {"BEDSIDE_URL": "https://bedside.example.edu"}
    environment.pop("DJANGO_SETTINGS_MODULE", None)

    assert "no issues" in subprocess.run(check, env=environment, capture_output=True, text=True).stdout
