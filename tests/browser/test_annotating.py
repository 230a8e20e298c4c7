import json

from playwright.sync_api import expect


def labels(bedside):
    """The questions of each annotated turn in the demo's unlabelled dialogue."""
    bedside.run("export", "Maria Okafor (demo)", "all.json")
    turns = json.loads((bedside.folder / "all.json").read_text())["character"]["dialogues"][3]["turns"]
    return {turn["text"]: turn["labels"][0].get("questions", []) for turn in turns if "labels" in turn}


def test_every_decision_has_a_key(demo_author, bedside):
    page, keys = demo_author.page, demo_author.page.keyboard
    demo_author.follow("Annotate")
    expect(page.locator("#card")).to_be_visible()
    for name in ("Dialogues", "Dialogue model-written 4"):
        demo_author.follow(name)
    expect(page.locator("#turns")).to_contain_text("Guess: ")

    keys.press("s")
    keys.press("Enter")
    keys.press("o")
    keys.press("u")
    expect(page.locator("#turn-text")).to_have_text("did it wake you up")
    keys.press("1")
    keys.press("+")
    for search in ("appetite", "weight changed"):
        keys.press("/")
        keys.type(search)
        keys.press("Enter")
    keys.press("j")
    keys.press("n")
    keys.type("Any pets, or snakes?")
    keys.press("Enter")
    keys.press("o")
    expect(page.locator("#decisions .badge").first).to_have_text("Saved")

    assert labels(bedside) == {
        "which bit of your belly hurts": ["Where does it hurt?"],
        "did it wake you up": ["Does the pain wake you at night?"],
        "been off your food?": ["How is your appetite?", "Has your weight changed?"],
        "do you have any pets": ["Any pets, or snakes?"],
        "still got your gallbladder?": [],
    }


def test_decisions_made_while_the_server_is_down_are_kept_and_saved_later(demo_author, bedside):
    page = demo_author.page
    demo_author.follow("Annotate")
    expect(page.locator("#card")).to_be_visible()
    bedside.stop()

    page.keyboard.press("Enter")
    page.keyboard.press("o")
    expect(page.get_by_role("alert")).to_contain_text("2 decisions are not saved yet")
    inbox = page.url
    page.goto("about:blank")
    bedside.serve()
    page.goto(inbox)
    page.wait_for_function("() => localStorage.length === 0")

    assert len(labels(bedside)) == 2
