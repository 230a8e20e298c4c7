"""Which model learners talk to. Rolling back is publishing an older one."""

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone

from authoring.base.errors import Refusal
from authoring.base.wording import quoted
from authoring.content.locking import locked
from authoring.content.models import Character
from authoring.history.recorder import note
from authoring.training.models import Model

DRAFTS_KEPT = 10


def objections(model: Model) -> list[str]:
    """Why this model should not be published without a look."""
    reasons = [
        f"The pinned check {quoted(check['text'])} should reach {quoted(check['question'])}, but "
        + (f"reaches {quoted(check['guess'])}." if check["guess"] != check["question"] else "is too unsure to answer.")
        for check in model.broken_checks
    ]
    published = model.character.models.filter(is_published=True)
    if model.encoder_fault and published.exclude(encoder__in=["", model.encoder]).exists():
        reasons.append("The published model uses a sentence encoder, which could not be had for this one.")
    return reasons


def publish(model: Model, *, by: User | None) -> None:
    models = model.character.models
    with locked(model.character):
        is_rollback = models.filter(is_published=True, number__gt=model.number).exists()
        note(
            model.character,
            by,
            f"Rolled back to model {model.number}" if is_rollback else f"Published model {model.number}",
        )
        models.filter(is_published=True).update(is_published=False)
        usable = models.filter(pk=model.pk, damaged=False)
        if not usable.update(is_published=True, published=timezone.now(), publisher=by):
            raise Refusal(f"{model} is damaged or gone, so it cannot be published. Retrain instead.")
        models.filter(holds_erased_text=True).exclude(pk__in=models_in_use(model.character)).delete()


def prune_models(character: Character) -> None:
    """Delete all but the newest of the models that were never published."""
    old = list(character.models.filter(published=None).values_list("pk", flat=True)[DRAFTS_KEPT:])
    character.models.filter(pk__in=old).delete()


def models_in_use(character: Character) -> list[int]:
    return list(character.models.filter(Q(is_published=True) | Q(pinned=True)).values_list("pk", flat=True))
