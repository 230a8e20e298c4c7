"""Shows an owner whether the language model answers, and whether it helps. Neither sends anything of hers."""

import time
from collections.abc import Sequence

from django.conf import settings

import ranking
from authoring.assisting.jobs import FAULTS_IN_A_ROW, allowed
from authoring.base.errors import Refusal
from authoring.content.models import Character
from authoring.training.claims import Claim
from authoring.training.encoders import encoder_for
from authoring.training.models import Job
from ranking.evaluation.replies import LabelledTurn
from ranking.language.reading import READING_TOKENS, Reading, read_turn
from ranking.language.server import NoAnswer, Prompt, strict_object
from ranking.language.trial import Trial, trial_case

CONNECTION_SECONDS = 30


def check_connection(character: Character) -> float:
    """How many seconds the shortest of calls takes."""
    prompt = Prompt(
        'Reply with the JSON {"ready": true}.', {}, strict_object(ready={"type": "boolean"}), READING_TOKENS
    )
    started = time.perf_counter()
    try:
        allowed(character, Job.Kind.TRIAL).answer(prompt, CONNECTION_SECONDS)
    except NoAnswer as fault:
        raise Refusal(str(fault)) from None
    return time.perf_counter() - started


def run_trial(claim: Claim) -> None:
    """Each call gets the time that a learner's turn would."""
    server, (corpus, turns), trial = allowed(claim.job.character, Job.Kind.TRIAL), trial_case(), Trial()
    claim.progress("Building the trial’s patient", 0)
    model = ranking.train(corpus, encoder=encoder_for(corpus)[0]).model

    def read(_: LabelledTurn, local: ranking.Exchange, history: Sequence[ranking.Exchange]) -> Reading:
        claim.progress(f"Turn {len(history) + 1} of {len(turns)}", len(history) / len(turns))
        if len(trial.delays) == trial.faults.total() == 2 * FAULTS_IN_A_ROW:
            raise Refusal(f"The trial stopped, since no call gave an answer. {trial.faults.most_common(1)[0][0]}")
        return read_turn(server, model, local, history, settings.LM_SECONDS)

    trial.play(model, turns, model.answer_dialogues([[turn.text for turn in turns]])[0], read)
    result = {"model": settings.LM_MODEL, "conclusion": trial.conclusion, "faults": dict(trial.faults)}
    with claim.finishing():
        Job.objects.filter(pk=claim.job.pk).update(result=result | trial.figures | {"turns": len(turns)})
