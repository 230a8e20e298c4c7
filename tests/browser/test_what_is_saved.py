"""What is saved is what was typed and seen: at a person's pace, and with several edits in a row."""

from playwright.sync_api import expect

from tests.browser.test_annotating import labels, open_inbox, wait_until_saved
from tests.installation import PASSWORD

PAUSE = 700


def test_weights_typed_one_after_another_are_saved_as_typed(demo_author):
    page = demo_author.page
    for name in ("Class", "Checklist"):
        demo_author.follow(name)
    weights, total = page.locator("[name=weight]"), page.locator("#total")
    before = sum(float(each.input_value()) for each in weights.all()[3:])

    for place, digit in enumerate("232"):
        weights.nth(place).click(click_count=3)
        page.wait_for_timeout(PAUSE)
        page.keyboard.type(digit)
    page.keyboard.press("Tab")

    expect(total).to_contain_text(f"{before + 7:g} points")
    expect(page.locator("[name=critical]").nth(2)).to_be_focused()
    page.reload()
    assert [each.input_value() for each in weights.all()[:3]] == ["2", "3", "2"]
    weights.first.fill("-1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("must be a number above 0")


def test_every_edit_is_saved_or_plainly_marked_before_training(demo_author):
    page = demo_author.page
    for name in ("Responses", "Facts"):
        demo_author.follow(name)
    values = page.locator(".pair [name=value]")
    for place in range(3):
        values.nth(place).fill(f"new {place}")
        page.wait_for_timeout(PAUSE / 2)
    page.keyboard.press("Enter")
    expect(page.locator("[data-unsaved]")).to_have_count(0)
    page.reload()
    assert [each.input_value() for each in values.all()[:3]] == ["new 0", "new 1", "new 2"]

    demo_author.open_question("Do you exercise?")
    page.locator("#answer").fill("I swim the Channel.")
    expect(demo_author.status.get_by_text("not saved yet")).to_be_visible()
    demo_author.try_it("hello")
    demo_author.retrain(2)

    expect(page.locator("#tried .said")).to_have_count(0)
    assert demo_author.try_it("Do you exercise?") == "I swim the Channel."


def test_text_outlasts_being_signed_out_and_back_shows_the_present_state(demo_author):
    page = demo_author.page
    demo_author.open_question("Do you exercise?")
    page.locator("#answer").fill("I row.")
    page.context.clear_cookies(name="sessionid")

    demo_author.press("Save")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in, in another tab").click()
    opened.value.get_by_label("Username").fill("ada")
    opened.value.get_by_label("Password").fill(PASSWORD)
    with opened.value.expect_navigation():
        opened.value.keyboard.press("Enter")
    demo_author.press("Save")

    expect(demo_author.toast).to_contain_text("Changed the answer")
    demo_author.follow("History")
    expect(page.locator("ins").first).to_have_text("I row.")
    page.go_back()
    expect(page.locator("#answer")).to_have_value("I row.")
    page.go_back()
    expect(page.locator("#results")).to_contain_text("I row.")


def test_a_turn_that_is_unticked_among_the_confident_goes_to_the_inbox(demo_author, bedside):
    page = demo_author.page
    open_inbox(demo_author)
    demo_author.follow("Confident turns")
    rejected = page.locator(".batch .tick .grow").first.inner_text()
    page.locator("[name=ticked]").first.uncheck()

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Accept the ticked").click()

    expect(demo_author.toast).to_contain_text("Annotated")
    expect(page.locator(".batch", has_text=rejected)).to_have_count(0)
    demo_author.follow("Inbox")
    expect(page.locator("#turn-text")).to_have_text(rejected)
    assert rejected not in labels(bedside)


def test_the_inbox_agrees_with_the_database_through_new_questions_changes_and_a_reload(demo_author, bedside):
    page, keys = demo_author.page, demo_author.page.keyboard
    open_inbox(demo_author)
    texts = []
    for _ in range(2):
        texts.append(page.locator("#turn-text").inner_text())
        keys.press("n")
        keys.type("Any bees?")
        keys.press("Enter")
        wait_until_saved(page)
    expect(demo_author.status).to_contain_text("The content is newer")

    page.get_by_role("button", name="Change").last.click()
    wait_until_saved(page)
    assert labels(bedside) == {texts[1]: ["Any bees?"]}
    page.reload()
    with page.expect_navigation():
        keys.press("u")
    assert labels(bedside) == {}


def test_a_question_that_a_colleague_adds_can_be_found_in_the_inbox(demo_author, bedside):
    open_inbox(demo_author)
    (bedside.folder / "new.csv").write_text("question\nDo you keep bees?")
    bedside.run("import", "--character", "Maria Okafor (demo)", "new.csv")

    demo_author.page.keyboard.press("/")
    demo_author.page.keyboard.type("bees")

    expect(demo_author.page.locator("#choices")).to_contain_text("Do you keep bees?")


def test_small_things_in_the_editors(demo_author):
    page = demo_author.page
    demo_author.follow("Concepts")
    page.locator("summary", has_text="Add a concept").click()
    page.get_by_label("Name", exact=True).fill("Crohn's disease")
    demo_author.press("Add and open")
    expect(page.get_by_role("heading", name="crohns_disease")).to_be_visible()
    demo_author.press("Undo", demo_author.toast)
    expect(page.get_by_role("heading", name="Concepts", exact=True)).to_be_visible()
    expect(demo_author.toast).to_contain_text("Undid")

    demo_author.open_question("Do you smoke?")
    page.locator("[name=ticked]").first.check()
    page.get_by_label("Question for the ticked wordings").fill("Do you vape or chew?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Do you vape or chew?")).to_be_visible()

    demo_author.open_question("Do you exercise?")
    page.locator("summary", has_text="Merge or delete").click()
    page.get_by_label("Merge this question into").fill("do you smoke")
    demo_author.press("Merge")
    demo_author.press("Keep the replies of “Do you smoke?”")
    expect(page.get_by_role("heading", name="Do you smoke?")).to_be_visible()

    demo_author.follow("Settings")
    page.get_by_label("Name", exact=True).fill("Mrs Okafor")
    demo_author.press("Save")
    expect(page.locator("header")).to_contain_text("Mrs Okafor")


def test_a_long_name_and_a_phone_push_nothing_out_of_reach(demo_author, visit):
    page = demo_author.page
    learner = visit().start_interview(demo_author.share_link(), "W" * 150)
    learner.say("do you smoke")
    page.set_viewport_size({"width": 375, "height": 740})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    demo_author.follow("Questions")
    page.get_by_role("link", name="Try it").click()
    expect(page.get_by_label("Ask the character")).to_be_in_viewport()
