"""Has the language model propose lines, answers and variants."""

from collections.abc import Iterable
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db.models import Count

from authoring.assisting.jobs import start, work_through
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, WORDING_LIMIT, checked_prose, key_of, one_line
from authoring.content.models import Character, Question
from authoring.editing.answers import answer_of
from authoring.editing.script import script_lines
from authoring.language.metering import Metered
from authoring.language.models import Suggestion
from authoring.reports.models import Report
from authoring.stations.gaps import gaps_of
from authoring.stations.models import KEPT_KINDS
from authoring.stations.values import bank_for
from authoring.training.claims import Claim
from authoring.training.models import Job
from ranking.language import drafting

SOURCE_LIMIT = 20_000
GAPS_A_JOB = 15
QUESTIONS_A_JOB = 10
PASSAGES_FOR_AN_ANSWER = 150


def request_drafts(character: Character, task: str, source: str, *, by: User) -> None:
    source = checked_prose(source, "source", SOURCE_LIMIT)
    if task == "lines" and not drafting.passages_of(source):
        raise Refusal("Paste your notes, or describe the patient in a few sentences.")
    if task != "lines" and not character.questions.exists():
        raise Refusal("There is no script to go by yet. Draft or write some lines first.")
    if task not in TASKS:
        raise Refusal("Choose what to draft.")
    start(character, Job.Kind.DRAFT, by=by, task=task, source=source)


def draft(claim: Claim) -> None:
    TASKS[claim.job.result["task"]](claim)


def _lines(claim: Claim) -> None:
    character, passages = claim.job.character, drafting.passages_of(claim.job.result["source"])
    bank = bank_for(character)

    def work(server: Metered, first: int) -> None:
        _keep(character, drafting.draft_lines(server, passages, first, bank))

    work_through(claim, "Drafting lines", range(0, len(passages), drafting.PASSAGES_A_CALL), work)


def _answers(claim: Claim) -> None:
    character = claim.job.character
    bank, proposed = bank_for(character), set(character.suggestions.values_list("question", flat=True))
    passages = [
        character.description,
        *map(str, character.passages.filter(kind__in=KEPT_KINDS)),
        *(f"{line.question.text} {line.answer or line.passage or ''}" for line in script_lines(character)),
    ]
    source = [one_line(each) for each in passages if each][:PASSAGES_FOR_AN_ANSWER]
    questions = [gap.question for gap in gaps_of(character) if gap.question not in proposed]

    def work(server: Metered, question: str) -> None:
        _keep(character, [drafting.draft_answer(server, source, question, bank)])

    work_through(claim, "Drafting answers", questions[:GAPS_A_JOB], work)


def _keep(character: Character, drafts: Iterable[drafting.Draft]) -> None:
    for each in drafts:
        heading, question, words = _tidy(each.heading, NAME_LIMIT), _tidy(each.question, NAME_LIMIT), _tidy(each.words)
        if words and not character.suggestions.filter(question=question, words=words).exists():
            character.suggestions.create(**asdict(each) | {"heading": heading, "question": question, "words": words})


def _tidy(text: str, limit: int = WORDING_LIMIT) -> str:
    return one_line("".join(letter if letter.isprintable() else " " for letter in text))[:limit]


def weak_questions(character: Character) -> list[Question]:
    """Those with the most misread texts in the newest report, and then those with the fewest wordings."""
    misread: dict[int, int] = {}
    if report := Report.objects.newest(character):
        today = report.questions_today()
        counts = report.failures.order_by().values_list("question").annotate(Count("pk"))
        misread = {today[text].pk: count for text, count in counts if text in today}
    waiting = character.questions.filter(suggestions=None).alias(wordings=Count("variants")).order_by("wordings", "pk")
    return sorted(waiting, key=lambda each: -misread.get(each.pk, 0))[:QUESTIONS_A_JOB]


def _variants(claim: Claim) -> None:
    character = claim.job.character

    def work(server: Metered, question: Question) -> None:
        answer = answer_of(question)
        wordings = map(_tidy, drafting.draft_variants(server, question.text, answer.text if answer else ""))
        known = {"", question.key, *question.variants.values_list("key", flat=True)}
        new = {key_of(text): text for text in wordings if key_of(text) not in known}
        if character.questions.filter(pk=question.pk).exists():
            Suggestion.objects.bulk_create(
                Suggestion(character=character, variant_of=question, words=text) for text in new.values()
            )

    work_through(claim, "Drafting variants", weak_questions(character), work)


TASKS = {"lines": _lines, "answers": _answers, "variants": _variants}
