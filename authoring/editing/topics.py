"""Renaming and deleting topics. A topic is made by typing its name on a question."""

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.wording import NAME_LIMIT, checked, key_of, quoted
from authoring.content.models import Topic
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording


def rename_topic(topic: Topic, typed: dict[str, str], was: dict[str, str], *, by: User) -> Action | None:
    """Giving it another topic's name joins the two."""
    name = checked(typed["name"], "topic", NAME_LIMIT)
    with recording(topic.character, by, f"Renamed the topic {quoted(topic.name)} to {quoted(name)}") as changes:
        topic = current(topic)
        if edited_fields(typed, was, {"name": topic.name}):
            if twin := topic.character.topics.filter(key=key_of(name)).exclude(pk=topic.pk).first():
                changes.update(topic.questions.all(), topic_id=twin.pk)
                changes.delete([topic])
            else:
                changes.update([topic], name=name, key=key_of(name))
    return changes.action


def delete_topic(topic: Topic, *, by: User) -> Action | None:
    with recording(topic.character, by, f"Deleted the topic {quoted(topic.name)}, and kept its questions") as changes:
        changes.delete([topic])
    return changes.action
