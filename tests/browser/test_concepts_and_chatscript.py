from playwright.sync_api import expect

from tests.clinic_project import write_project


def test_concepts_are_edited_moved_and_used_in_a_pattern(demo_author):
    author, page = demo_author, demo_author.page
    author.follow("Concepts")
    words = page.get_by_label("Words of anti_inflammatories")
    words.fill(f"{words.input_value()}, zorvaxa")
    words.press("Enter")
    expect(author.toast).to_contain_text("Changed the concept")

    page.get_by_role("link", name="medicines", exact=True).drag_to(page.locator('[data-concept="paracetamol"]'))
    expect(author.toast).to_contain_text("paracetamol → medicines → painkillers → paracetamol")
    page.get_by_role("link", name="alcohol", exact=True).drag_to(page.locator('[data-concept="abdomen"]'))
    expect(page.locator('[data-concept="alcohol"]')).to_have_attribute("data-parent", "abdomen")
    author.press("Undo")
    expect(page.locator('[data-concept="alcohol"]')).to_have_attribute("data-parent", "")

    page.get_by_label("Search").fill("tobacco")
    expect(page.locator(".branch")).to_have_count(1)
    author.follow("tobacco")
    expect(page.get_by_role("region", name="Where it is used")).to_contain_text("Do you smoke?")
    author.press("Add smoke")
    expect(page.get_by_role("region", name="Everything it holds")).to_contain_text("smoke")

    author.open_question("Where does it hurt?")
    page.locator("#pattern-card summary").click()
    page.get_by_label("Pattern").fill("(you [~tobacco)")
    expect(page.locator("#trial")).to_contain_text("Line 1, column 15")
    page.get_by_label("Pattern").fill("([~pain whereabouts])")
    expect(page.get_by_role("region", name="Matched rightly")).to_contain_text("where")
    author.press("Save pattern")
    expect(author.toast).to_contain_text("Changed the pattern")
    author.retrain(2)
    author.try_it("do you take zorvaxa")
    expect(page.locator(".guess strong")).to_have_text("Do you take ibuprofen?")


def test_a_folder_with_two_bots_becomes_two_characters(author, bedside):
    page = author.page
    author.create_character("Clinic")
    author.follow("Import & export")

    page.get_by_label("Or a whole folder").set_input_files(write_project(bedside.folder))
    expect(page.locator("#preview")).to_contain_text("add 4 questions")
    expect(page.locator("#preview")).to_contain_text("Line 5, column 1")
    page.get_by_label("This project has 2 bots").select_option("bo")
    expect(page.locator("#preview")).to_contain_text("would go into Clinic (ann)")
    author.press("Import each bot as its own character")
    expect(author.toast).to_contain_text("Imported Clinic, Clinic (ann)")

    for name, answer in (("Clinic", "Never touch it."), ("Clinic (ann)", "I am a baker.")):
        author.open_character(name)
        expect(page.locator("#results")).to_contain_text(answer)
