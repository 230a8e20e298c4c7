"""Files as released versions wrote them. `format-1.npz.xz` is the model of `PUBLISHED`, trained with no encoder."""

from ranking import Concept, Condition, Corpus, Dialogue, Intention, Question, Response, Turn

WHERE, SMOKE, AMOUNT, AGE = "Where is the pain?", "Do you smoke?", "How many a day?", "How old are you?"

PUBLISHED = Corpus(
    questions=(
        Question(WHERE, ("where does it hurt", "show me the sore spot"), "pain", "site"),
        Question(SMOKE, ("are you a smoker",), "habits", "smoking", "([smoke ~tobacco])"),
        Question(AMOUNT, (), "habits", "amount", follows=(SMOKE,)),
        Question(AGE, ("what is your age",), response_class="age"),
    ),
    dialogues=(
        Dialogue(
            "1",
            (
                Turn("Hello, point to the ache.", (WHERE,), response="gruff"),
                Turn("any cigars", (SMOKE,)),
                Turn("your age, and where it is sore", (WHERE, AGE)),
            ),
        ),
        Dialogue("2", (Turn("When were you born?", (AGE,)), Turn("tobacco at all", (SMOKE,)))),
        Dialogue("3", (Turn("who won the match", out_of_scope=True),)),
    ),
    responses=(
        Response("site", "site", "In my back.", Intention("pain", ("site",), "inform"), tags=("wince",)),
        Response("gruff", "site", "My back, obviously.", Intention("pain", (), "express")),
        Response("smoking", "smoking", "I do."),
        Response("amount", "amount", "Ten or so."),
        Response("age", "age", "I'm {age}."),
        Response("old enough", "age", "Old enough to smoke.", conditions=(Condition("after_question", SMOKE),)),
    ),
    concepts=(Concept("tobacco", ("cigar", "pipe"), ("pipe dream",)),),
    replacements={"cigs": "cigars"},
    facts={"age": "54"},
)
