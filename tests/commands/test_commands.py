import json
import signal
import socket
import subprocess

import pytest

from tests.installation import is_running, wait_for


def test_ask_gives_one_object_a_text_and_an_empty_line_starts_a_dialogue(imported):
    again = "response,class,text,conditions\nagain,Do you smoke?,As I said: never.,asked again"
    (imported.folder / "r.csv").write_text(again)
    imported.run("import", "--character", "mr lee", "r.csv")
    imported.run("train", "Mr Lee")

    output = imported.run(
        "ask", "Mr Lee", "--json", stdin="do you smoke\ndo you smoke\n\ndo you smoke\r\nqwxz é\n"
    ).stdout

    first, second, third, gibberish = map(json.loads, output.splitlines())
    assert [first["reply"], second["reply"], third["reply"]] == ["Never.", "As I said: never.", "Never."]
    assert (first["text"], first["question"], first["decision"]) == ("do you smoke", "Do you smoke?", "answer")
    assert [set(each) for each in first["alternatives"]] == [{"question", "confidence"}] * 4
    assert (gibberish["text"], gibberish["decision"]) == ("qwxz é", "fallback")
    assert gibberish["reply"]


def test_ask_answers_a_waiting_program_line_by_line(imported):
    imported.run("train", "Mr Lee", BEDSIDE_ENCODER="none")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}

    with subprocess.Popen([*imported.command, "ask", "Mr Lee"], env=imported.environment, **pipes) as ask:
        for text, reply in (("do you smoke", "Never."), ("where does it hurt", "In my lower back.")):
            print(text, file=ask.stdin, flush=True)
            assert ask.stdout.readline().strip() == reply


def test_evaluate_scores_a_test_sheet(imported):
    (imported.folder / "test.csv").write_text(
        "text,question\nare you a smoker,do you SMOKE?\nany alcohol,Any allergies?"
    )

    figures = json.loads(imported.run("evaluate", "Mr Lee", "--json", "--test", "test.csv").stdout)

    assert (figures["turns"], figures["accuracy"], figures["top5"]) == (2, 0.5, 1)
    assert {"top3", "rare_accuracy", "calibration_error"} < set(figures)


def test_train_keeps_a_draft_if_the_published_models_encoder_cannot_be_had(imported, tmp_path):
    imported.run("train", "Mr Lee")

    refusal = imported.run("train", "Mr Lee", status=1, BEDSIDE_ENCODER=str(tmp_path / "sheets")).stderr

    assert "Model 2 was kept as a draft" in refusal
    assert "word features alone" in refusal


def test_training_goes_on_without_a_second_encoder_that_cannot_be_had_and_says_so(bedside, tmp_path):
    missing = {"BEDSIDE_SECOND_ENCODER": str(tmp_path)}
    (tmp_path / "desk.csv").write_text("question,answer\nWhere is my card?,In the post.\nIs there a fee?,No.")
    bedside.run("import", "--character", "Desk", "desk.csv")

    done = bedside.run("train", "Desk", **missing)

    assert "first encoder alone" in done.stderr
    assert "with Xenova/all-MiniLM-L6-v2." in done.stdout
    assert "Model 2 is published" in bedside.run("train", "Desk", **missing).stdout
    assert (
        "and sentence-transformers/all-mpnet-base-v2." in bedside.run("train", "Desk", BEDSIDE_SECOND_ENCODER="").stdout
    )
    assert "Model 4 was kept as a draft" in bedside.run("train", "Desk", status=1, **missing).stderr
    assert bedside.run("train", "Desk", BEDSIDE_SECOND_ENCODER="None").stderr == ""


def test_bad_input_gets_a_message_and_changes_nothing(imported):
    (imported.folder / "bad.csv").write_text("question,variant\n,lost")
    cases = {
        "bad.csv, row 2": ["import", "--character", "New", "sheets", "bad.csv"],
        "no character called “New”": ["train", "New"],
        "no such file": ["import", "--character", "New", "missing.csv"],
        "no published model": ["ask", "Mr Lee"],
        "must end in one of": ["export", "Mr Lee", "out.pdf"],
        "a folder that exists": ["export", "Mr Lee", "nowhere/out.csv"],
        "has no turns to score": ["evaluate", "Mr Lee", "--test", "sheets/q.csv"],
    }

    for message, arguments in cases.items():
        assert message in imported.run(*arguments, status=1).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_worker_stops_with_the_server(bedside, how):
    worker = wait_for(bedside.serve().worker_pid)

    bedside.stop(how)

    assert wait_for(lambda: not is_running(worker), 30)


def test_a_port_in_use_is_named(bedside):
    with socket.create_server(("127.0.0.1", bedside.port)):
        assert "Try another --port" in bedside.run("serve", "--port", bedside.port, status=1).stderr


def test_the_public_patient_is_understood_by_dialogue(bedside, shared):
    bedside.run("import", "--character", "Wilkins", shared / "data" / "patient")

    figures = json.loads(bedside.run("evaluate", "Wilkins", "--json").stdout)

    assert figures["turns"] == 4330
    assert figures["accuracy"] >= 0.78


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("cp1252", "\r")])
def test_ask_reads_a_file_however_it_was_saved(imported, encoding, line_end):
    imported.run("train", "Mr Lee", BEDSIDE_ENCODER="none")
    texts = ["do you smoke", "where’s the pain"]
    (imported.folder / "texts.txt").write_bytes(line_end.join([*texts, ""]).encode(encoding))

    with (imported.folder / "texts.txt").open("rb") as file:
        command = [*imported.command, "ask", "Mr Lee", "--json"]
        output = subprocess.check_output(command, stdin=file, env=imported.environment)

    assert [json.loads(line)["text"] for line in output.splitlines()] == texts


@pytest.mark.parametrize("setting", ["BEDSIDE_TIME_ZONE", "BEDSIDE_MODELS_IN_MEMORY"])
def test_a_wrong_setting_gets_a_message_that_quotes_it(bedside, setting):
    message = bedside.run("train", "Mr Lee", status=1, **{setting: "Atlantis"}).stderr

    assert message.startswith("A setting is wrong")
    assert "Atlantis" in message


def test_a_password_that_is_never_typed_gets_a_message(imported):
    imported.python("User.objects.create_user('ada')")
    quiet = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "start_new_session": True}

    done = subprocess.run([*imported.command, "password", "ada"], env=imported.environment, **quiet)

    assert done.returncode == 1
    assert done.stderr.endswith("No password was typed, so nothing was changed.\n")
