from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 700}}


def test_a_learner_is_scored_and_a_correction_changes_the_grade(demo_author, visit):
    learner = visit(**PHONE).start_interview(demo_author.share_link(), "Sam Rivera")
    annotator = visit().create_account(demo_author.invitation("Annotator"), "nat")
    expect(learner.page.get_by_label("Read replies aloud")).not_to_be_checked()
    assert "under my ribs" in learner.say("where does it hurt")
    learner.say("bun in the oven?")
    learner.page.reload()
    expect(learner.page.locator(".reply")).to_have_count(2)
    learner.hand_in()
    pregnancy = learner.page.get_by_role("listitem").filter(has_text="Could you be pregnant?")
    expect(pregnancy).to_contain_text("Missed")
    expect(learner.page.locator("main")).to_contain_text("2 of ")

    annotator.open_character("Maria Okafor (demo)")
    annotator.follow("Dialogues")
    with annotator.page.expect_navigation():
        annotator.page.get_by_role("link", name="Dialogue chat").click()
    annotator.page.get_by_role("button", name="bun in the oven?").click()
    annotator.page.keyboard.press("/")
    annotator.page.keyboard.type("could you be pregnant")
    annotator.page.keyboard.press("Enter")
    expect(annotator.page.locator("#decisions .badge")).to_have_text("Saved")

    learner.page.reload()
    expect(pregnancy).to_contain_text("Covered")
    expect(learner.page.locator("main")).to_contain_text("4 of ")
