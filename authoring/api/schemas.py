"""What the API takes and gives. The reference at /api/docs is made from these."""

from ninja import Field, Schema

from ranking.exchange import Decision


class Error(Schema):
    message: str


class NewDialogue(Schema):
    learner: str = Field("", description="The learner’s name, for the class list.")


class Dialogue(Schema):
    id: str
    character: str
    briefing: str
    notice: str = Field(description="Show it to the learner, unless it is empty: a language model may read the turns.")


class NewTurn(Schema):
    text: str
    request_id: str = Field(
        "", description="Any id of your own. Sending it again gives the first answer, and logs nothing more."
    )


class Guess(Schema):
    question: str
    confidence: float


class Turn(Schema):
    text: str
    reply: str
    tags: list[str] = Field(description="Emotion tags for an avatar.")
    question: str = Field(description="The best guess, even on a fallback; the first, if the turn asks two.")
    confidence: float
    decision: Decision
    questions: list[str] = Field(description="The questions answered, or those offered by a clarification.")
    question_ids: list[str] = Field(description="Their lasting ids, which a rewording does not change.")
    alternatives: list[Guess]
    model: int
    read_by: str = Field(description="The language model that decided, if one did.")


class Item(Schema):
    question: str
    section: str
    weight: float
    covered: bool


class Score(Schema):
    score: float | None = Field(description="From 0 to 1, or null if the character has no checklist.")
    earned: float
    possible: float
    items: list[Item]
    withheld: bool = Field(False, description="An exam on this character is not over, so a chat token gets no marks.")
    flag: str = Field("", description="Why this does not look like an interview, if it does not.")


class Imported(Schema):
    summary: str
    added: dict[str, int]
    changed: dict[str, int]
    removed: dict[str, int]
    notices: list[str]
    bots: list[str] = Field(description="Every bot of a ChatScript project.")


class NewTraining(Schema):
    publish: bool = Field(False, description="Publish the model, unless a pinned check breaks.")


class Job(Schema):
    id: int
    state: str = Field(description="queued, running, done, failed or cancelled.")
    stage: str
    progress: float
    message: str = Field(description="Why it failed, or why its model was not published.")
    model: int | None
    published: bool
