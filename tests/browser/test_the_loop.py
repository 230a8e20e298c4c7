"""The main job, on the public patient."""

import csv

from playwright.sync_api import expect

from tests.browser.visitor import TRAINING


def test_import_retrain_ask_read_the_report_and_fix(author, shared):
    page, patient = author.page, shared / "data" / "patient"
    author.create_character("Mr Wilkins")
    author.upload(patient / "questions.csv", patient / "dialogues.csv")
    author.retrain(1)
    assert author.try_it("where exactly does it hurt") == "it is mostly in my lower back."

    author.follow("Report")
    author.follow("By question")
    page.get_by_label("Find a question").fill("when did the pain start")
    with page.expect_navigation():
        author.press("Find")
    author.follow("when did the pain start")
    onset, wording = "the pain started about four or five days ago.", "so when did the wheels come off"
    assert author.try_it(wording) != onset

    page.get_by_label("New variants").fill(wording)
    page.keyboard.press("Enter")
    expect(author.status).to_contain_text("The content is newer than the model")
    author.retrain(2)
    author.start_again()
    assert author.try_it(wording) == onset


def test_annotate_by_keyboard_retrain_compare_publish_and_roll_back(author, shared, tmp_path):
    page, keys, patient = author.page, author.page.keyboard, shared / "data" / "patient"
    with (patient / "dialogues.csv").open(encoding="utf-8") as sheet:
        turns = list(csv.DictReader(sheet))
    first_twenty = list(dict.fromkeys(turn["dialogue"] for turn in turns))[:20]
    for name, columns, is_labelled in (("labelled", turns[0], True), ("log", ["dialogue", "text"], False)):
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as sheet:
            writer = csv.DictWriter(sheet, list(columns), extrasaction="ignore")
            writer.writeheader()
            writer.writerows(turn for turn in turns if (turn["dialogue"] in first_twenty) == is_labelled)
    labels = {" ".join(turn["text"].split()): turn["question"] for turn in turns}
    author.create_character("Mr Wilkins")
    author.upload(patient / "questions.csv", tmp_path / "labelled.csv")
    author.retrain(1)
    author.publish()
    author.upload(tmp_path / "log.csv")

    author.follow("Annotate")
    expect(page.locator("#card")).to_be_visible(timeout=TRAINING)
    page.evaluate("window.sameLoad = true")
    for _ in range(30):
        expect(page.locator("#card")).to_be_visible()
        label = labels[page.locator("#turn-text").inner_text()]
        offered = [text.split("\n")[1] for text in page.locator("#choices button").all_inner_texts()]
        if label in offered:
            keys.press(str(offered.index(label) + 1))
        elif label == "(out of scope)":
            keys.press("o")
        else:
            keys.press("/")
            keys.insert_text(label)
            keys.press("Enter")
    expect(page.locator("#decisions .badge").first).to_have_text("Saved")
    assert page.evaluate("window.sameLoad")

    author.retrain(2)
    author.follow("Models")
    expect(page.get_by_label("Model 2")).to_contain_text("31 changes since model 1")
    author.follow("Compare with 1")
    expect(page.locator("main")).to_contain_text("McNemar")
    expect(page.get_by_role("heading", name="Fixed")).to_be_visible()
    author.publish()
    expect(author.status).to_contain_text("Published Model 2")
    author.follow("Models")
    author.press("Roll back to this")
    expect(author.status).to_contain_text("Published Model 1")
