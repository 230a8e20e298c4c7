"""How often the pattern matcher agrees with the real engine, on a patient's own samples and patterns.

Run `python -m benchmarks.chatscript_engine VP_CHATSCRIPT CHATSCRIPT` on checkouts of OSU-slatelab/vp-chatscript and
ChatScript/ChatScript, the second built by `make server`. The engine runs in `local` mode in a scratch folder.
It is given the patient's concepts and patterns, and none of the patient's own script.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.chatscript_patient import read_folder
from ranking.chatscript.patternset import PatternSet
from ranking.chatscript.project import Project
from ranking.chatscript.reader import read_bot
from ranking.chatscript.script import parse_rules
from ranking.chatscript.tokens import spaced
from ranking.chatscript.wordings import read_samples
from ranking.concepts import ConceptIndex
from ranking.corpus import Corpus

Pairs = set[tuple[int, int]]

# As the patient's own control script sets them.
_TOKEN_FLAGS = """
$cs_token = #DO_SUBSTITUTE_SYSTEM | #DO_NUMBER_MERGE | #DO_PRIVATE | #DO_SPELLCHECK | #DO_PARSE | #SPLIT_QUOTE
$cs_token |= #NO_HYPHEN_END | #NO_COLON_END | #NO_SEMICOLON_END
$cs_token -= #DO_INTERJECTIONS
$cs_token -= #DO_NOISE
"""


def trial_script(project: Project, corpus: Corpus) -> str:
    """A bot that tries every pattern on every sentence, and says the numbers of those that match."""
    lines = []
    for one in project.bot().statements:
        if one.keyword in ("concept", "topic") and one.arguments:
            flags = " ".join(one.flags) if one.keyword == "concept" else ""
            members = " \n".join(re.findall(r'(?:[^\s"]|"[^"]*")+', spaced(one.arguments)))
            lines.append(f"concept: ~{one.name} {flags} ({members})")
        elif one.keyword == "replace":
            lines.append(f"replace: {spaced(one.arguments)}")
    lines.append("table: defaultbot (^name)\n^createfact(^name defaultbot defaultbot)\nDATA:\ntrial")
    lines += ["outputmacro: trial()", "$cs_control_main = ~try_all", "$cs_control_post = ~say_all", _TOKEN_FLAGS]
    lines += [f"${name} = {value}" for name, value in corpus.facts.items() if value]
    lines += ["topic: ~try_all system repeat ()", 'u: (_*) $$read = ^join($$read " " \'_0)']
    for number, question in enumerate(corpus.questions):
        if question.pattern:
            lines.append(f"u: {question.pattern} $$found = ^join($$found x{number})")
    lines += ["topic: ~say_all system repeat ()", "t: ^log(FILE TMP/found.txt matched $$found read $$read \\n)"]
    return "\n".join(lines) + "\n"


def run_engine(patient: Path, engine: Path, script: str, texts: list[str]) -> tuple[Pairs, list[str], set[int]]:
    """The matching pairs of text and pattern, each text as the engine rewrote it, and the patterns that it tried."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        shutil.copytree(engine / "DICT" / "ENGLISH", home / "DICT" / "ENGLISH")
        shutil.copytree(engine / "LIVEDATA", home / "LIVEDATA")
        # The patient's substitutions. Its other language files are in an older engine's formats.
        own, older = (
            patient / "MYLIVEDATA" / "ENGLISH",
            shutil.ignore_patterns("POS", "canonical.txt", "systemfacts.txt"),
        )
        shutil.copytree(own, home / "LIVEDATA" / "ENGLISH", ignore=older, dirs_exist_ok=True)
        shutil.copytree(patient / "RAWDATA" / "ONTOLOGY", home / "ONTOLOGY")
        for folder in ("SRC", "TOPIC", "USERS", "LOGS", "TMP"):
            (home / folder).mkdir()
        # The engine finds its root by this header, and reads the names of its flags from it.
        shutil.copy(engine / "SRC" / "dictionarySystem.h", home / "SRC")
        (home / "files0.txt").write_text("ONTOLOGY/ENGLISH//\nONTOLOGY/\n")
        (home / "filestrial.txt").write_text("trial.top\n")
        (home / "trial.top").write_text(script)

        def run(option: str, typed: str = "") -> str:
            command = [
                str((engine / "BINARIES" / "ChatScript").resolve()),
                "local",
                "language=english",
                "userlogging=file",
                option,
            ]
            done = subprocess.run(command, cwd=home, input=typed.encode(), capture_output=True, timeout=45, check=False)
            return done.stdout.decode(errors="replace")

        run("build0=files0.txt")
        run("build1=filestrial.txt")
        # Today's compiler refuses a few of the patient's patterns, and then builds nothing.
        log = (home / "USERS" / "build1_log.txt").read_text(errors="replace")
        refused = {int(line) for line in re.findall(r"PATTERN-\d+ Cannot .* ended line (\d+)", log)}
        script = "\n".join(line for number, line in enumerate(script.split("\n"), 1) if number not in refused)
        (home / "trial.top").write_text(script)
        said = run("build1=filestrial.txt")
        run("login=trial", "\n".join([*texts, ":quit", ""]))
        found = home / "TMP" / "found.txt"
        lines = re.findall(r"matched(.*?)read(.*)", found.read_text(errors="replace") if found.exists() else "")
    if len(lines) < len(texts):
        raise SystemExit(f"The engine answered {len(lines)} of {len(texts)} texts:\n{said[-3000:]}")
    lines = lines[-len(texts) :]
    pairs = {(at, int(number)) for at, (numbers, _) in enumerate(lines) for number in re.findall(r"\d+", numbers)}
    return pairs, [read.strip() for _, read in lines], set(map(int, re.findall(r"found x(\d+)", script)))


def samples(project: Project, corpus: Corpus) -> list[str]:
    facts = {name.lower(): value for name, value in corpus.facts.items()}
    topics = [one for one in project.bot().statements if one.keyword == "topic" and "system" not in one.flags]
    rules = [rule for topic in topics for rule in parse_rules(topic, [])]
    return list(dict.fromkeys(text for rule in rules for text in read_samples(rule, facts, []).texts))


def matching_pairs(patterns: PatternSet, texts: list[str]) -> Pairs:
    return {(at, match.pattern) for at, matches in enumerate(patterns.match_all(texts)) for match in matches}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patient", type=Path)
    parser.add_argument("engine", type=Path)
    parser.add_argument("--list", action="store_true", help="print each disagreement")
    arguments = parser.parse_args()
    project = Project(read_folder(arguments.patient))
    corpus = read_bot(project).corpus
    texts = samples(project, corpus)
    theirs, rewritten, tried = run_engine(arguments.patient, arguments.engine, trial_script(project, corpus), texts)
    sources = [question.pattern if number in tried else "" for number, question in enumerate(corpus.questions)]
    patterns = PatternSet(sources, ConceptIndex(corpus.concepts, corpus.replacements), corpus.facts)
    ours = matching_pairs(patterns, texts)
    print(f"{len(texts)} samples and {len(patterns)} patterns")
    print(f"Both match {len(ours & theirs)}, only the engine {len(theirs - ours)}, only Bedside {len(ours - theirs)}")
    print(f"Agreement: {len(ours & theirs) / len(ours | theirs):.1%}")
    explained = (ours ^ theirs) - (matching_pairs(patterns, rewritten) ^ theirs)
    print(f"{len(explained)} disagreements vanish if Bedside is given the text as the engine rewrote it")
    for at, number in sorted(ours ^ theirs) if arguments.list else ():
        who = "Bedside" if (at, number) in ours else "Engine"
        print(who, (at, number) in explained, texts[at], rewritten[at], corpus.questions[number].pattern, sep="\t")


if __name__ == "__main__":
    main()
