"""Every URL, as each role. A URL that is missing from these tables fails the first test."""

import pytest
from django.test import Client
from django.urls import reverse

from authoring.accounts.models import Role
from authoring.accounts.tokens import create_token
from authoring.editing.characters import create_character
from authoring.history.models import Action
from tests.routes import routes
from tests.workbench.conftest import Member
from tests.workbench.course import Teacher

LOWEST_ROLE = {
    Role.ANNOTATOR: """
        status question-options undo inbox next-cards decide question-choices response-choices confident-turns proposals
        disagreements dialogues dialogue turn model-labels
    """,
    Role.AUTHOR: """
        settings describe-character set-error-rate set-retraining copy-character questions add-question bulk-questions
        topics change-topic question save-question delete-question merge-question add-variants check-wordings regroup
        pin-check change-variant unpin-check try-it file-text settle exchange preview-import import-job export
        history retrain cancel-job models publish compare report report-questions report-failures relabel
        report-confusions keep-apart report-responses report-confidence report-evaluation class sharing export-grades
        learner-result grade-review correct-turn checklist add-checklist-items change-checklist-item
        save-pattern check-pattern relate-question set-class concepts add-concept concept-options concept
        concept-questions concept-suggestions save-concept move-concept delete-concept replacements change-replacement
        response-classes add-class class-options clarify-class fallback-class response-class change-class
        change-response add-condition remove-condition facts change-fact
        script add-line add-passage unanswered bring-script preview-script default-replies bank use-bank lend-wordings
        change-addition
        inherited delete-dialogue drafts decide-drafts start-labelling
        accept-changes judge picture stages change-stage-item
    """,
    Role.OWNER: """
        people change-member invite withdraw-invitation revoke-token erase-learner delete-character
        language-model test-language-model try-language-model
    """,
}
FOR_STAFF = """
    course course-learners change-learner gradebook course-settings assignment:class assignment:export-grades
    assignment:accept-changes assignment:learner-result assignment:judge assignment:grade-review assignment:correct-turn
    assignment:checklist assignment:add-checklist-items assignment:change-checklist-item assignment:picture
    assignment:question-options assignment:rules assignment:extend assignment:release assignment:delete
"""
FOR_A_LEARNER = """
    my-course my-assignment start-attempt attempt:interview attempt:say attempt:ask-for attempt:write attempt:finish
    attempt:appeal attempt:shown-picture
"""
BY_SIGNATURE = "lti-login lti-launch lti-instructor lti-connect"
SIGNED_IN = "create-course platforms home create-character restore-character password"
BY_SECRET_LINK = "first-account join welcome interview say finish ask-for write appeal shown-picture lti-register"
BY_TOKEN = "start_a_dialogue send_a_turn finish_and_score import export train job_status"
PUBLIC = "lti-keys health job-health sign-in sign-out api:api-root api:openapi-json api:openapi-view"


def address(name, character_id, other=1):
    parameters = dict(routes())[name]
    return reverse(
        name,
        kwargs={
            each: character_id if each == "character_id" else 1 if other == "guess" and each.endswith("_id") else other
            for each in parameters
        },
    )


def statuses(client, url, **options):
    return {client.get(url, **options).status_code, client.post(url, **options).status_code} - {405}


def test_every_url_is_in_the_tables():
    known = " ".join(
        [*LOWEST_ROLE.values(), SIGNED_IN, BY_SECRET_LINK, PUBLIC, FOR_STAFF, FOR_A_LEARNER, BY_SIGNATURE]
    ).split()

    assert {name for name, _ in routes()} == {*known, *(f"api:{name}" for name in BY_TOKEN.split())}


def test_a_stranger_gets_404_and_a_visitor_must_sign_in(patient):
    stranger, actions = Member("eve", patient), Action.objects.count()

    for name in " ".join(LOWEST_ROLE.values()).split():
        assert statuses(stranger.client, address(name, patient.pk)) == {404}, name
    for name in " ".join([*LOWEST_ROLE.values(), SIGNED_IN]).split():
        assert Client().get(address(name, patient.pk))["Location"].startswith("/sign-in/"), name
    assert Action.objects.count() == actions


@pytest.mark.parametrize("role", Role)
def test_a_member_gets_exactly_the_pages_of_their_role(published, role):
    member = Member("kim", published, role)

    for lowest, names in LOWEST_ROLE.items():
        for name in names.split():
            found = statuses(member.client, address(name, published.pk, other=10**9))
            assert (found == {403}) if role < lowest else found <= {200, 302, 404, 422}, name


def test_another_characters_rows_cannot_be_reached_through_ones_own(published, owner):
    mine = create_character("Mine", owner=Member("eve", published).user)
    client = Client()
    client.force_login(mine.memberships.get().user)
    question, dialogue = published.questions.first(), published.dialogues.first()
    owner.post("invite", role=1)
    owner.post("people", name="avatar", scope="chat")
    owner.post("pin-check", question.pk, text="where")
    owner.post("add-checklist-items", question=question.text)
    response = published.responses.first()
    theirs = {
        "concept_id": published.concepts.create(name="pain", key="pain"),
        "addition_id": published.bank_additions.create(kind="drug", name="zorvaxa"),
        "fact_id": published.facts.create(name="age", key="age"),
        "replacement_id": published.replacements.create(name="sob", key="sob"),
        "class_id": response.response_class,
        "response_id": response,
        "condition_id": response.conditions.create(kind="asked_again"),
        "question_id": question,
        "variant_id": question.variants.first(),
        "topic_id": question.topic,
        "check_id": question.pinned_checks.first(),
        "item_id": question.checklist_item,
        "dialogue_id": dialogue,
        "turn_id": dialogue.turns.first(),
        "annotation_id": question.annotations.first(),
        "action_id": published.actions.first(),
        "job_id": published.jobs.first(),
        "failure_id": published.models.get().report.failures.first(),
        "picture_id": published.pictures.create(jpeg=b""),
        "stage_item_id": published.stage_items.create(stage="tests", name="ECG"),
        "membership_id": published.memberships.first(),
        "invitation_id": published.invitations.get(),
        "token_id": published.api_tokens.get(),
    }
    actions = Action.objects.count()

    for name, parameters in routes():
        if parameters[:1] == ("character_id",) and parameters[1:] and parameters[1] != "number":
            assert statuses(client, address(name, mine.pk, theirs[parameters[1]].pk)) <= {404, 422}, name
    assert Action.objects.count() == actions


def test_a_wrong_secret_link_gets_404(published):
    for name in BY_SECRET_LINK.split():
        url = address(name, published.pk, other="guess")
        assert statuses(Client(), url, data={"text": "hi"}, content_type="application/json") == {404}, name


def test_the_api_takes_a_token_and_no_session(published, owner):
    chat_token = {"Authorization": f"Bearer {create_token(published, 'avatar', 'chat', by=owner.user)}"}

    for name in BY_TOKEN.split():
        url = address(f"api:{name}", published.pk)
        assert statuses(owner.client, url) == {401}, name
        is_refused = statuses(Client(), url, headers=chat_token) == {403}
        assert is_refused == (name in ("import", "export", "train", "job_status")), name


def test_a_post_from_another_site_is_refused(patient, author):
    client = Client(enforce_csrf_checks=True)
    client.force_login(author.user)

    assert client.post(author.url("add-question"), {"question": "Any rash?"}).status_code == 403


def test_pages_allow_no_script_or_style_from_elsewhere(author):
    policy = author.get("questions")["Content-Security-Policy"]

    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.fixture
def course_rows(teacher):
    assignment, sam = teacher.set(), teacher.enrol("Sam")
    attempt, enrolment = sam.sit(assignment, "are you a smoker"), teacher.course.enrolments.get()
    ids = {"course_id": teacher.course.pk, "assignment_id": assignment.pk, "focus_id": assignment.pk}
    ids |= {"attempt_id": attempt.pk, "dialogue_id": attempt.pk, "turn_id": attempt.dialogue.turns.get().pk}
    picture = assignment.character.pictures.create(jpeg=b"")
    return ids | {
        "key": enrolment.token,
        "enrolment_id": enrolment.pk,
        "item_id": assignment.items.first().pk,
        "picture_id": picture.pk,
    }


def filled(name, values):
    return reverse(name, kwargs={each: values[each] for each in dict(routes())[name]})


def test_a_course_is_for_its_staff_and_not_for_its_patients_owner_or_annotator(course_rows, teacher, owner, annotator):
    for name in FOR_STAFF.split():
        url = filled(name, course_rows)
        assert statuses(owner.client, url) == statuses(annotator.client, url) == {404}, name
        assert Client().get(url)["Location"].startswith("/sign-in/"), name
    assert owner.post("judge", course_rows["dialogue_id"], points="1", reason="x").status_code == 404
    assert owner.post("correct-turn", course_rows["turn_id"]).status_code == 404
    for name in FOR_STAFF.split():
        assert statuses(teacher.client, filled(name, course_rows)) <= {200, 302, 404, 409, 422}, name


def test_another_courses_staff_and_learners_reach_none_of_this_ones_rows(course_rows, owner):
    other = Teacher(owner)
    theirs = {
        "course_id": other.course.pk,
        "assignment_id": other.set().pk,
        "key": other.enrol("Eve").home.split("/")[2],
    }

    for name in (FOR_STAFF + FOR_A_LEARNER).split():
        if len(parameters := dict(routes())[name]) > 1 and name != "assignment:picture":
            assert statuses(owner.client, filled(name, course_rows | {parameters[0]: theirs[parameters[0]]})) == {
                404
            }, name


def test_a_learner_reaches_no_classmates_attempt_and_a_wrong_key_nothing(course_rows, teacher):
    classmate = teacher.enrol("Jo").home.split("/")[2]

    for name in FOR_A_LEARNER.split():
        for key in ["guess", classmate] if name.startswith("attempt:") else ["guess"]:
            assert statuses(Client(), filled(name, course_rows | {"key": key})) == {404}, name
    for name in BY_SIGNATURE.split():
        assert statuses(Client(), filled(name, {"ticket": "guess"})) == {403}, name
