"""An invented ChatScript project with two patients, by path."""

PROJECT = {
    "clinic/filesclinic.txt": "bot: 0\nRAWDATA/common/\nbot: 1 ann\nRAWDATA/ann/\nbot: 2 bo\nRAWDATA/bo/\n",
    "clinic/common/habits.top": """concept: ~tipple (beer wine ~spirits)
concept: ~spirits (gin rum)
concept: ~leaf (cigar pipe)
replace: alchol alcohol
outputmacro: ^lookup(^default) ^default
topic: ~habits keep repeat ()
#! do you ever have a beer
u: DO_YOU_DRINK (you *~2 [drink ~tipple]) ^lookup("Not really.")
   a: HOW_MUCH ("how much") Not a lot.
#! are you a smoker
u: DO_YOU_SMOKE (you *~2 [smoke ~leaf]) ^lookup("No.")
""",
    "clinic/common/work.top": "topic: ~work keep repeat ()\nu: YOUR_JOB (job) I am a $job.\n",
    "clinic/ann/ann.top": "outputmacro: ann()\n$cs_botid = 1\n$job = baker\n",
    "clinic/ann/answers.tbl": """table: ^answers(ann)
DO_YOU_DRINK "\\[ Nod \\] A glass at weekends."

table: ^marks(Social_history)
Alcohol DO_YOU_DRINK
Alcohol HOW_MUCH
Tobacco DO_YOU_SMOKE
""",
    "clinic/bo/bo.top": "outputmacro: bo()\n$cs_botid = 2\n$job = pilot\n",
    "clinic/bo/answers.tbl": 'table: ^answers(bo)\nDO_YOU_DRINK "Never touch it."\n',
}


def write_project(folder):
    for path, text in PROJECT.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder / "clinic"
