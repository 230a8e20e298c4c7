from playwright.sync_api import expect


def test_a_small_patient_is_written_from_nothing_and_answers(author):
    page = author.page
    author.create_character("Mr Lee")
    for question, answer in (("Where does it hurt?", "In my chest."), ("Do you smoke?", "Twenty a day.")):
        page.get_by_label("Question", exact=True).fill(question)
        page.get_by_role("textbox", name="Answer").fill(answer)
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name=question)).to_be_visible()
        expect(page.get_by_label("Question", exact=True)).to_be_focused()
    author.retrain(1)

    assert author.try_it("are you a smoker") == "Twenty a day."
    assert author.try_it("where is the pain") == "In my chest."
    author.press("File under Where does it hurt?")
    expect(author.toast).to_contain_text("Added “where is the pain”")
    author.press("Undo", author.toast)
    expect(author.toast).to_contain_text("Undid")


def test_unsaved_text_survives_other_saves_and_a_clash(demo_author, visit):
    colleague = visit().create_account(demo_author.invitation("Author"), "bo")
    colleague.open_character("Maria Okafor (demo)")
    for person in (demo_author, colleague):
        person.open_question("Do you exercise?")
    page, answer = demo_author.page, demo_author.page.locator("#answer")
    answer.fill("I swim.")
    colleague.page.locator("#answer").fill("I run.")
    colleague.press("Save")
    expect(colleague.toast).to_contain_text("Changed the answer")

    page.get_by_label("New variants").fill("do you smoke")
    expect(page.locator("#overlaps")).to_contain_text("already a wording of Do you smoke?")
    page.get_by_label("New variants").fill("do you go to the gym")
    page.keyboard.press("Enter")
    expect(demo_author.toast).to_contain_text("Added")
    demo_author.try_it("hello")
    expect(answer).to_have_value("I swim.")
    expect(page.get_by_label("New variants")).to_have_value("")

    demo_author.press("Save")
    expect(page.get_by_role("alert")).to_contain_text("the answer is now “I run.”")
    expect(answer).to_have_value("I swim.")
    demo_author.press("Save")
    expect(demo_author.toast).to_contain_text("Changed the answer")


def test_ticked_questions_are_deleted_together_and_come_back(demo_author):
    page = demo_author.page
    for text in ("Hello", "What is your name?"):
        page.get_by_role("checkbox", name=text, exact=True).check()

    demo_author.press("Delete")
    expect(page.locator("main")).to_contain_text("128 in all")
    demo_author.press("Undo", demo_author.toast)
    expect(page.locator("main")).to_contain_text("130 in all")
