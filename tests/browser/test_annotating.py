import json

from playwright.sync_api import expect

from tests.browser.visitor import TRAINING


def labels(bedside):
    """The questions of each annotated turn in the demo's unlabelled dialogue."""
    bedside.run("export", "Maria Okafor (demo)", "all.json")
    turns = json.loads((bedside.folder / "all.json").read_text())["character"]["dialogues"][3]["turns"]
    return {turn["text"]: turn["labels"][0].get("questions", []) for turn in turns if "labels" in turn}


def open_inbox(author):
    author.follow("Annotate")
    expect(author.page.locator("#card")).to_be_visible(timeout=TRAINING)


def wait_until_saved(page):
    page.wait_for_function("() => localStorage.length === 0")


def test_every_decision_has_a_key(demo_author, bedside):
    page, keys = demo_author.page, demo_author.page.keyboard
    open_inbox(demo_author)
    for name in ("Dialogues", "Dialogue model-written 4"):
        demo_author.follow(name)
    expect(page.locator("#turns")).to_contain_text("Guess: ")

    keys.press("s")
    keys.press("Enter")
    keys.press("o")
    keys.press("u")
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
    open_inbox(demo_author)
    bedside.stop()

    page.keyboard.press("Enter")
    page.keyboard.press("o")
    expect(page.get_by_role("alert")).to_contain_text("2 decisions are not saved yet")
    inbox = page.url
    page.goto("about:blank")
    bedside.serve()
    page.goto(inbox)
    wait_until_saved(page)

    assert len(labels(bedside)) == 2


def test_the_key_after_an_undo_decides_that_turn_however_slow_the_server_is(demo_author, bedside):
    page = demo_author.page
    open_inbox(demo_author)
    first = page.locator("#turn-text").inner_text()

    with demo_author.holding("**/decide/"):
        for key in ("Enter", "Enter", "u", "u", "o"):
            page.keyboard.press(key)
    wait_until_saved(page)

    assert labels(bedside) == {first: []}


def test_an_undo_outlasts_a_busy_server_and_a_reload(demo_author, bedside):
    page = demo_author.page
    page.route("**/undo/", lambda route: route.fulfill(status=503, json={"message": "Busy."}))
    open_inbox(demo_author)
    page.keyboard.press("o")
    wait_until_saved(page)

    page.keyboard.press("u")
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    inbox = page.url
    page.goto("about:blank")
    page.unroute("**/undo/")
    page.goto(inbox)
    wait_until_saved(page)

    assert labels(bedside) == {}


def test_an_inbox_that_waits_for_more_turns_does_not_say_that_there_are_none(demo_author):
    page = demo_author.page
    open_inbox(demo_author)

    with demo_author.holding("**/next/"):
        while page.locator("#card").is_visible():
            page.keyboard.press("o")
        expect(page.locator("#idle")).to_contain_text("Getting the turns")

    expect(page.locator("#card")).to_be_visible()


def test_responses_that_cannot_be_fetched_are_said_to_be_so(demo_author):
    page = demo_author.page
    open_inbox(demo_author)
    page.route("**/annotate/responses/*", lambda route: route.abort())

    page.keyboard.press("b")

    expect(page.locator("#prompt")).to_contain_text("could not be fetched")
