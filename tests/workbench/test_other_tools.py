"""Rasa, Dialogflow and QnA Maker. The inputs are invented."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.base.errors import Refusal
from authoring.editing.characters import create_character
from authoring.editing.questions import fields_of
from authoring.exchange.exporting import export_character
from authoring.exchange.gather import gather_content
from authoring.exchange.tables import write_workbook
from authoring.worker.retraining import train_now
from ranking import Concept, Condition
from tests.workbench.conftest import chat, import_text
from tests.workbench.test_sheets import read, seeded, zipped

NLU = """%YAML 1.1
---
nlu:
- intent: yes
  examples: |
    - no
    - on
    # - off
    - 007
- intent: ask_medicines
  examples:
  - text: 'I take [two aspirin](drug) and [this]{"entity": "drug", "value": "statin"}'
  - text: 'the [small] ones (daily), or [these][{"entity": "a"}, {"entity": "b"}]'
- intent: faq/opening_hours
  examples: |
    - when are you open
- synonym: aspirin
  examples: |
    - asa
- regex: zip
  examples: |
    - [0-9]{5}
"""
DOMAIN = """
intents: [yes, goodbye, {faq: {is_retrieval_intent: true}}]
slots: {drug: {type: text, initial_value: statins}}
responses:
  utter_yes: [{text: 1.10}]
  utter_list: [{text: "Just {drug}.", buttons: []}, {text: Slack only, channel: slack}]
  utter_more: [{text: That is all.}]
  utter_faq/opening_hours: [{text: Nine to five., condition: [{type: slot, name: drug, value: statins}]}]
  utter_default: [{text: Pardon?}]
rules:
- {rule: a, steps: [{intent: ask_medicines}, {action: utter_list}, {action: action_log}, {action: utter_more}]}
"""
KNOWLEDGE_BASE = [
    ["Question", "Answer", "Source", "Metadata", "Prompts", "QnaId"],
    ["Any pain?", '"Yes" and no.\\nIt {varies}.', "Editorial", "topic:Pain", '[{"QnaId":2,"DisplayText":"Site"}]', "1"],
    ["Where?", "No.", "Editorial", "", "[]", "2"],
    ["Does it hurt?", '"Yes" and no.\\nIt {varies}.', "Editorial", "topic:Pain", "[]", "1"],
    ["Any fever?", "No.", "Editorial", "", "[]", "3"],
    ["```", "", "", "", "", ""],
]


def summary(character):
    return {q.text: ([v.text for v in q.variants.all()], fields_of(q)["answer"]) for q in character.questions.all()}


def test_a_rasa_project_comes_across_with_its_responses_and_synonyms(character):
    project = zipped({"data/nlu.yml": NLU, "domain.yml": DOMAIN, "tests/test_nlu.yml": NLU.replace("007", "008")})

    outcome = import_text(character, bot_zip=project)

    assert summary(character) == {
        "yes": (["no", "on", "007"], "1.10"),
        "ask medicines": (
            ["I take two aspirin and this", "the [small] ones (daily), or these"],
            "Just {drug}.\nThat is all.",
        ),
        "opening hours": (["when are you open"], ""),
        "goodbye": ([], ""),
    }
    content = gather_content(character)
    assert (content.concepts, content.facts) == ([Concept("aspirin", ("aspirin", "asa"))], {"drug": "statins"})
    assert {r.text: r.conditions for r in content.responses}["Nine to five."] == (Condition("fact", "drug", "statins"),)
    assert all(any(word in notice for notice in outcome.notices) for word in ("zip", "buttons", "goodbye", "test data"))
    assert import_text(character, bot_zip=project).is_empty
    train_now(character)
    assert [each.reply for each in chat(character, "when are you open", "qqq zzz")[1]] == ["Nine to five.", "Pardon?"]


def test_intents_whose_names_read_the_same_stay_apart():
    package = read(b"nlu:\n- intent: ask_age\n- intent: Ask-age\n", "nlu.yml")

    assert [question.text for question in package.questions] == ["ask age", "Ask age (2)"]


def test_broken_yaml_is_refused_with_its_line():
    with pytest.raises(Refusal, match=r"nlu\.yml, line 3"):
        read(b"nlu:\n- intent: a\n   examples: [\n", "nlu.yml")


def test_a_rasa_export_reads_back_the_same(patient):
    import_text(patient, odd_csv='question,variant,answer\nyes,no,007\nÉté?,[tea](hot),"a: b\n- c"\nété,- x,=1')
    copy = create_character("Copy", owner=None)

    import_text(copy, bot_yml=export_character(patient, "bot.yml"))

    assert summary(copy) == summary(patient)
    assert import_text(patient, bot_yml=export_character(patient, "bot.yml")).is_empty


def test_a_dialogflow_agent_comes_across(character):
    def intent(name, speech, **more):
        messages = [{"type": 0, "lang": "en", "speech": speech}, {"type": "0", "lang": "fr", "speech": "Non."}]
        return {"name": name, "responses": [{"messages": messages, "affectedContexts": [{"name": name}]}]} | more

    files = {
        "agent.json": {"language": "en"},
        "package.json": {},
        "intents/pain.json": intent("pain.site", ["In my $side leg; $5.", "Here."]),
        "intents/pain_usersays_en.json": [
            {"data": [{"text": "where is "}, {"text": "the pain", "meta": "@x"}, {"text": "?"}]}
        ],
        "intents/pain_usersays_fr.json": [{"data": [{"text": "où"}]}],
        "intents/since_entries_en.json": intent("Since when", "Monday.", contexts=["pain.site"]),
        "intents/unknown.json": intent("Default Fallback", "Pardon?", fallbackIntent=True),
        "intents/unknown_usersays_en.json": [{"data": [{"text": "order a pizza"}]}],
        "entities/drug.json": {"name": "drug"},
        "entities/drug_entries_en.json": [{"value": "aspirin", "synonyms": ["aspirin", "asa"]}, {"value": "statin"}],
    }

    outcome = import_text(character, agent_zip=zipped({name: json.dumps(value) for name, value in files.items()}))

    content = gather_content(character)
    assert summary(character) == {
        "pain site": (["where is the pain?"], "In my {side} leg; $5."),
        "Since when": ([], "Monday."),
    }
    assert content.questions[1].follows == ("pain site",)
    assert {c.name: c.members for c in content.concepts} == {
        "drug": ("~drug_aspirin", "statin"),
        "drug_aspirin": ("aspirin", "asa"),
    }
    assert character.responses.get(text="Pardon?").response_class.name == "(fallback)"
    assert character.dialogues.get().turns.get().annotations.get().question is None
    assert outcome.notices == ["agent.zip: the language “fr” was left out; only the default, en, was read."]


@pytest.mark.parametrize(
    "file",
    [{"kb_tsv": "\r\n".join(map("\t".join, KNOWLEDGE_BASE))}, {"kb_xlsx": write_workbook({"QnAs": KNOWLEDGE_BASE})}],
    ids=["tsv", "xlsx"],
)
def test_a_qna_maker_export_is_grouped_by_id(character, file):
    import_text(character, **file, synonyms_tsv='Synonyms\n"ache","dull pain"')

    content = gather_content(character)
    assert summary(character) == {
        "Any pain?": (["Does it hurt?"], '"Yes" and no.\nIt {{varies}}.'),
        "Where?": (["Site"], "No."),
        "Any fever?": ([], "No."),
    }
    assert (content.questions[0].topic, content.questions[1].follows) == ("Pain", ("Any pain?",))
    assert content.concepts == [Concept("ache", ("ache", "dull pain"))]


KEYS = """
    nlu intent examples text responses rules steps action or
    slots intents condition metadata name messages speech data
"""
shapes = st.recursive(
    st.sampled_from(["a", "", 0, None]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
)


@seeded
@given(shapes)
def test_any_shape_of_yaml_or_json_is_read_without_a_crash(shape):
    text = json.dumps(shape)
    rasa = "".join(f"{section}: {text}\n" for section in ("nlu", "responses", "rules", "intents", "slots"))
    agent = dict.fromkeys(["agent.json", "intents/a.json", "intents/a_usersays_en.json", "entities/a.json"], text)

    assert all(question.text for question in read(rasa.encode(), "a.yml").questions)
    assert len(read(zipped(agent), "a.zip").questions) == 1
