"""The steps that people take in a browser, in the words that are on the screen."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.installation import PASSWORD, wait_for

TRAINING = 300_000


def launch_chromium(playwright):
    """The system's Chromium, or else the one that Playwright installed."""
    return playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))


class Visitor:
    def __init__(self, page, bedside):
        self.page, self.bedside, self.faults = page, bedside, []
        self.status, self.toast = page.locator("#status"), page.locator("#messages")
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and self.faults.append(m.text))
        page.on("dialog", lambda dialog: dialog.accept())

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).first.click()

    def follow(self, name):
        link = self.page.get_by_role("link", name=name, exact=True).first
        if not link.count() and self.page.locator(".tucked", has_text=name).count():
            self.page.locator(".more summary").click()
        with self.page.expect_navigation():
            link.click()

    def hand_in(self):
        self.press("Finish")
        self.press("Hand in")

    @contextmanager
    def holding(self, pattern, method="POST"):
        """Matching requests that begin inside the block wait in the list. Those left there go on when it ends."""
        held, is_over = [], False

        def hold(route):
            if is_over or route.request.method != method:
                route.fallback()
            else:
                held.append(route)

        self.page.route(pattern, hold)
        yield held
        is_over = True
        for route in held:
            route.continue_()

    def wait_until(self, condition):
        wait_for(lambda: self.page.wait_for_timeout(1) or condition())

    def create_account(self, link, name):
        self.page.goto(link)
        self.page.get_by_label("Username").fill(name)
        self.page.get_by_label("Password", exact=True).fill(PASSWORD)
        self.page.get_by_label("Password confirmation").fill(PASSWORD)
        self.press("Create account")
        expect(self.page.get_by_role("heading", name="Your characters")).to_be_visible()
        return self

    def sign_in(self, name, password):
        self.page.goto("/sign-in/")
        self.page.get_by_label("Username").fill(name)
        self.page.get_by_label("Password").fill(password)
        self.press("Sign in")
        expect(self.page.get_by_role("heading", name="Your characters")).to_be_visible()

    def invitation(self, role):
        self.follow("People")
        links = self.page.get_by_label("Invitation link")
        count = links.count()
        self.page.get_by_label("Role to invite").select_option(label=role)
        self.press("Make an invitation link")
        expect(links).to_have_count(count + 1)
        return links.last.input_value()

    def create_character(self, name):
        self.page.goto("/")
        self.page.get_by_label("Name").fill(name)
        self.page.get_by_label("Start from").select_option("")
        self.press("Create")
        expect(self.page.get_by_role("heading", name="Questions", exact=True)).to_be_visible()
        self.page.wait_for_load_state()

    def open_character(self, name):
        self.page.goto("/")
        self.follow(name)

    def open_question(self, text):
        self.follow("Questions")
        self.page.get_by_label("Search").fill(text)
        self.page.wait_for_url("**q=*")
        self.follow(text)

    def upload(self, *paths):
        self.follow("Import & export")
        self.page.get_by_label("Choose files").set_input_files(paths)
        self.press("Import")
        expect(self.toast).to_contain_text("Imported")

    def retrain(self, number):
        self.page.locator("#retrain").click()
        expect(self.status).to_contain_text(f"Draft Model {number}", timeout=TRAINING)

    def publish(self):
        self.press("Publish", self.status)
        expect(self.toast).to_contain_text("is published")

    def try_it(self, text):
        """Ask in the try-it pane, and return the reply."""
        self.page.get_by_label("Ask the character").fill(text)
        with self.page.expect_response(lambda response: response.request.method == "POST"):
            self.press("Ask")
        expect(self.page.get_by_label("Ask the character")).to_have_value("")
        expect(self.page.locator("#tried .said").last).to_have_text(text)
        return self.page.locator("#tried .reply").last.inner_text()

    def start_again(self):
        self.press("Start again")
        expect(self.page.locator("#tried .said")).to_have_count(0)

    def share_link(self):
        self.follow("Class")
        self.press("Make a link")
        return self.page.get_by_label("Link for learners").input_value()

    def start_interview(self, link, name):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill(name)
        with self.page.expect_navigation():
            self.press("Start the interview")
        return self

    def say(self, text):
        """Ask as a learner, and return the reply."""
        replies = self.page.locator(".reply")
        self.page.get_by_label("Your question").fill(text)
        count = replies.count()
        self.press("Send")
        expect(replies).to_have_count(count + 1)
        return replies.last.inner_text()
