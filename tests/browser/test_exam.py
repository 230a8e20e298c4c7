"""An exam from roster to gradebook, with the learners on phones, and Open edX's LTI library as the course site."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.accessibility import faults_of
from tests.browser.visitor import TRAINING
from tests.installation import wait_for

RUN_OUT_OF_TIME = """
from django.utils import timezone
Dialogue.objects.filter(finished=None).exclude(deadline=None).update(deadline=timezone.now())
"""


def in_a_frame(visitor, site, address):
    visitor.page.goto(f"{site.address}/frame?{urlencode({'src': address})}")
    return visitor.page.frame_locator("iframe")


def set_an_exam(teacher):
    page = teacher.page
    teacher.page.goto("/")
    page.locator("summary", has_text="Start a course").click()
    page.get_by_label("Title of the course").fill("Clinical skills")
    teacher.press("Start the course")
    page.locator("[name=kind]").select_option("exam")
    page.get_by_label("Title (optional)").fill("Final station")
    teacher.press("Set")
    page.get_by_label("Opens").fill(f"{datetime.now(UTC) - timedelta(minutes=5):%Y-%m-%dT%H:%M}")
    page.get_by_label("Time limit").fill("8")
    teacher.press("Save the rules")
    expect(teacher.toast).to_contain_text("The rules are saved")
    return page.url.removesuffix("rules/")


def connect(teacher, site):
    page = teacher.page
    page.goto("/course-sites/")
    teacher.press("Make a registration link")
    query = urlencode({"openid_configuration": f"{site.address}/configuration", "registration_token": "secret"})
    frame = in_a_frame(teacher, site, f"{page.get_by_label('Registration link').input_value()}?{query}")
    expect(frame.get_by_role("heading")).to_contain_text("is registered")
    frame = in_a_frame(teacher, site, site.login_url("t1", picking=True))
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Connect my account").click()
    opened.value.get_by_label("Which course").select_option(label="Clinical skills")
    with opened.value.expect_navigation():
        opened.value.get_by_role("button", name="Connect as ada").click()
    frame.get_by_role("link", name="I have done that").click()
    frame.get_by_role("button", name="Final station").click()
    expect(frame.get_by_role("heading")).to_have_text("Added Final station")


def ask(frame, text):
    frame.get_by_label("Your question").fill(text)
    frame.get_by_role("button", name="Send").click()


def test_an_exam_from_roster_to_the_course_sites_gradebook(demo_author, phone, visit, course_site, bedside):
    teacher, page = demo_author, demo_author.page
    exam = set_an_exam(teacher)
    teacher.follow("Learners")
    page.get_by_label("Upload a roster").set_input_files(
        {"name": "r.csv", "mimeType": "text/csv", "buffer": b"Name\nKim Wu"}
    )
    kim = visit(viewport={"width": 375, "height": 740})
    kim.page.goto(page.get_by_label("Link of Kim Wu").input_value())
    connect(teacher, course_site)

    frame = in_a_frame(phone, course_site, course_site.login_url("s1"))
    frame.get_by_role("button", name="Start").click()
    expect(frame.get_by_role("timer")).to_contain_text("7:5")
    phone.page.context.set_offline(True)
    ask(frame, "where does it hurt")
    expect(frame.get_by_role("alert")).to_contain_text("did not get through")
    phone.page.context.set_offline(False)
    expect(frame.locator(".reply")).to_have_count(1)
    frame = in_a_frame(phone, course_site, course_site.login_url("s1"))
    frame.get_by_role("button", name="Resume").click()
    ask(frame, "xqzv wibble")
    expect(frame.locator(".reply")).to_have_count(2)
    frame.get_by_role("button", name="Finish").click()
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.locator("main")).to_contain_text("when your instructor releases them")

    kim.press("Start")
    kim.say("where does it hurt")
    bedside.python(RUN_OUT_OF_TIME)
    ask(kim.page, "do you smoke")
    expect(kim.page.get_by_role("alert")).to_contain_text("The time is up")

    page.goto(f"{exam}review/")
    turn = page.locator("form", has_text="xqzv wibble")
    turn.get_by_label("Another question").fill("When did the pain start?")
    teacher.press("Save", turn)
    expect(teacher.toast).to_contain_text("That changed 1 finished grade")
    assert course_site.scores == []
    teacher.follow("Attempts")
    teacher.press("Release feedback")
    teacher.press("Release anyway")

    [(who, score)] = wait_for(lambda: course_site.scores)
    teacher.follow("Gradebook")
    expect(page.locator("tr", has_text="Sam Rivera")).to_contain_text(f"{score:.0f}%")
    kim.page.reload()
    expect(kim.page.locator("main")).to_contain_text("The time ran out")
    expect(kim.page.get_by_role("link", name="Covered")).to_have_count(1)
    assert (who, score > 0) == ("s1", True)

    staff_pages = [f"/courses/1/{path}" for path in ("", "learners/", "gradebook/", "settings/")]
    staff_pages += [exam + path for path in ("", "rules/", "checklist/", "review/", "5/")]
    faults = faults_of(kim.page)
    for address in (*staff_pages, "/course-sites/"):
        assert page.goto(address).ok
        faults += faults_of(page)
    assert faults == []


def test_a_whole_station_from_the_script_to_the_learners_marks(visit, bedside, phone):
    bedside.serve("--processes=1")
    author = visit().create_account(bedside.first_account_link, "ada")
    author.open_character("Maria Okafor (demo)")
    expect(author.status).to_contain_text("Published", timeout=TRAINING)
    link, page = author.share_link(), phone.page
    author.follow("Stages")
    author.press("Take them from the script")
    expect(author.toast).to_contain_text("from the script")
    faults = faults_of(author.page)

    phone.start_interview(link, "Sam")
    for text in ("Hello, my name is Sam", "what brings you in today?", "where is the pain?"):
        phone.say(text)
    while not page.get_by_role("heading", name="Differential").count():
        phone.press("Next")
        with page.expect_navigation():
            phone.press("Go on")
        if page.get_by_role("heading", name="Examination").count():
            page.get_by_role("textbox").fill("can I feel your abdomen")
            with page.expect_navigation():
                page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text("ender")
            faults += faults_of(page)
    page.get_by_role("textbox").first.fill("biliary colic")
    faults += faults_of(page)
    phone.hand_in()

    expect(page.locator("li", has_text="iliary colic").get_by_role("link", name="Covered")).to_be_visible()
    assert faults + faults_of(page) == []
