"""What learners commonly ask of such a case, and a character's draft leaves open."""

from authoring.content.models import Character
from authoring.content.values import gather_questions, gather_responses
from authoring.stations.values import bank_for, with_station
from ranking.bank import Gap, find_gaps
from ranking.corpus import Corpus


def gaps_of(character: Character) -> list[Gap]:
    """The likeliest first. One that an unspoken passage mentions is not denied."""
    questions, responses = gather_questions(character, "uid"), gather_responses(character, "uid")
    corpus, bank = with_station(Corpus(tuple(questions), responses=tuple(responses)), character), bank_for(character)
    withheld = {name for text in corpus.withheld for name in bank.frame(text).subjects}
    answered = set(character.questions.filter(response_class__responses__isnull=False).values_list("text", flat=True))
    return [
        Gap(
            gap.subject,
            gap.aspect,
            gap.question,
            gap.denied and gap.subject not in withheld and gap.question not in corpus.texts.values(),
        )
        for gap in find_gaps(corpus)
        if gap.question not in answered
    ]
