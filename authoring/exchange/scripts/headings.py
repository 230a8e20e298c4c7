"""What the headings and labels of schools' scripts mean."""

import re

from authoring.exchange.scripts.station import Role

_LEARNER = r"(?:candidate|student|learner|trainee|examinee|doctor|participant)s?"
_ACTOR = r"(?:actor|(?:simulated|standardi[sz]ed) (?:patient|parent|participant)|role ?player|simulator|sp|patient)s?"
_EXAMINER = r"(?:examiner|assessor|faculty|facilitator|tutor|marker|instructor|observer)s?"
_NOTES = r"(?:instructions?|brief(?:ing)?|information|info|notes?|guid(?:e|ance)|sheet|copy|card|pack)"
_FOR = rf"{_NOTES} (?:to|for) (?:the )?"

_SECTIONS: dict[Role, str] = {
    "mark": r"(?:\w+ ){0,3}(?:mark(?:ing)? ?(?:scheme|sheet|guide|grid|criteria|key|schedule)|rubric|scor(?:e"
    r"|ing) ?sheet)"
    rf"\b.*|(?:(?:{_EXAMINER}|{_ACTOR}|assessment|history|history taking|scoring|station) )?check ?list"
    r"|marking|marks|scoring|(?:assessment|performance|scoring|grading) criteria",
    "briefing": rf"{_FOR}{_LEARNER}\b.*|{_LEARNER} (?:{_NOTES}|tasks?|vignette|scenario|stem)\b.*"
    r"|(?:for the )?candidates?"
    r"|door(?:way)? (?:note|chart|sign|information|instructions)|(?:your )?tasks?|briefing|stem",
    "examiner": rf"{_FOR}{_EXAMINER}\b.*|{_EXAMINER}(?: (?:{_NOTES}|questions?|prompts?|only|use)\b.*)?"
    rf"|(?:questions )?for (?:the )?{_EXAMINER}\b.*|(?:learning|station) (?:objectives?|outcomes?|aims?)|objectives?"
    r"|teaching points|key (?:learning )?points|model answers?|viva(?: questions)?|debrief(?:ing)?(?: \w+)?|references"
    r"|feedback|global (?:rating|score)|(?:expected |suggested )?management(?: plan)?",
    "diagnosis": r"(?:(?:final|working|likely|most likely|actual|correct|underlying|hidden|true|provisional|expected"
    r"|case"
    r"|differential|intended|primary) )?(?:diagnos[ie]s|d?dx)(?: (?:and|for|not) .*)?|differentials?|impression",
    "finding": r"(?:(?:physical|clinical|key|on) )?(?:exam(?:ination)?(?: findings| results)?|findings)"
    r"(?: (?:and|on) .*)?|o e|vitals?(?: signs)?|observations|obs|investigations?(?: results| findings| and .*)?"
    r"|(?:(?:lab(?:oratory)?|test|blood) )?results|labs|bloods|imaging|ecg|cxr|urinalysis",
    "direction": r"(?:stage|acting) (?:directions?|notes?|instructions?)|directions?|how to (?:play|act|behave"
    r"|portray)\b.*"
    r"|(?:(?:your|patient|general) )?(?:behaviou?r|demeanou?r|affect|manner|appearance|body language|portrayal"
    r"|emotional state|attitude|personality|tone)(?: and .*| affect| behaviou?r| rules)?|props?|costume|moulage"
    r"|(?:\w+ ){1,2}(?:behaviou?r|demeanou?r) (?:rules|notes|guidelines)|role and behaviou?r|(?:ground )?rules",
    "note": r"(?:other )?notes?|nb|setting|equipment(?: \w+)?|(?:room |station )?set ?up|time (?:allowed|limit)"
    r"|authors?"
    r"|version|station(?: (?:title|number|type|length|duration|\d+))?|specialty|speciality|case (?:title|number)"
    r"|osce(?: \w+){0,2}",
    "line": rf"{_FOR}{_ACTOR}\b.*|{_ACTOR} (?:instructions?|brief(?:ing)?|script|notes|role|lines|guid(?:e|ance)"
    r"|card)\b.*"
    r"|(?:actor|(?:simulated|standardi[sz]ed) patient|role ?player|sp)(?: information)?|(?:role ?play |your )?script",
}
_SECTION_PATTERNS = {role: re.compile(pattern) for role, pattern in _SECTIONS.items()}
_MEASUREMENT = re.compile(r"bp|blood pressure|hr|heart rate|pulse|rr|resp\w* rate|temp(?:erature)?|spo2|sats|gcs|bmi")
_HISTORY = re.compile(
    r"(?:(?:past|previous|relevant|current|other|your) )?(?:(?:medical|surgical|drug|medication|family|social|sexual"
    r"|travel|psychiatric|obstetric|gynae\w*|menstrual|birth|developmental|personal|occupational|and) )*(?:history|hx)"
    r"(?: of (?:the )?present\w* \w+)?|(?:presenting|chief|main) (?:complaint|problem|concern)s?|pc|cc|hpc|hopc|hpi"
    r"|(?:pm|ps|d|f|s)hx?|ice|ros|socrates|opqrst|old ?carts|ideas concerns (?:and )?expectations|allergies"
    r"|(?:current )?(?:medications?|meds)|review of systems|systems? (?:review|enquiry)|systemic enquiry|background"
    r"|associated symptoms|opening (?:line|statement)|patient (?:details|profile)|demographics|red flags"
)
_NEGATIVES = re.compile(
    r"\b(?:negatives?|den(?:y|ies|ied)|(?:say|answer) no|(?:do|does) not have|(?:has|have) not had)\b"
)
_TABLE_HEADER = re.compile(
    r"(?:(?:the|patient|your|sp|actor|candidate|student|max|if|what) )*(?:topic|items?|questions?|label|prompt|field"
    r"|area"
    r"|section|heading|category|domain|aspect|criteri(?:a|on)|answers?|responses?|reply|says?|you say|words|lines?|asks"
    r"|asked(?: about)?|details?|information|content|description|value|marks?|score|points?|notes?|comments?|done"
    r"|not done|yes|no|achieved|weight|script|element|task|)"
)
MNEMONICS = (
    ("Site", "Onset", "Character", "Radiation", "Associated symptoms", "Timing", "Exacerbating factors", "Severity"),
    ("Onset", "Provocation", "Quality", "Region and radiation", "Severity", "Timing"),
    ("Onset", "Location", "Duration", "Character", "Aggravating factors", "Relieving factors", "Timing", "Severity"),
    ("Ideas", "Concerns", "Expectations"),
    ("Feelings", "Ideas", "Function", "Expectations"),
)


def _key(heading: str) -> str:
    text = re.sub(r"\([^()]*\)|['’]s\b|^(?:(?:part|section) \w{1,2}\b|\d+[.)]|[a-z][.)](?= ))", " ", heading.casefold())
    return " ".join(re.findall(r"\w+", text.replace("&", " and ")))


def role_of(heading: str) -> Role | None:
    """What stands under such a heading, or None if it is an ordinary one. "Station 2: Mark scheme" is read in parts."""
    for part in (heading, *re.split(r":|\s[–—/-]\s", heading)[1:]):
        for role, pattern in _SECTION_PATTERNS.items():
            if pattern.fullmatch(_key(part)):
                return role
    return None


def says_more(heading: str) -> bool:
    """Whether a part's heading does more than name the part, as "Candidate's task (8 minutes)" does."""
    bare = (pattern.replace(r"\b.*", "").replace(r"(?:\w+ ){0,3}", "") for pattern in _SECTIONS.values())
    return "(" in heading or not any(re.fullmatch(pattern, _key(heading)) for pattern in bare)


def is_measurement(label: str) -> bool:
    return bool(_MEASUREMENT.fullmatch(_key(label)))


def is_history(heading: str) -> bool:
    return bool(_HISTORY.fullmatch(_key(heading)))


def is_main_history(label: str) -> bool:
    """Whether a label opens a section of its own, as "FH: …" does after the drug history."""
    return is_history(label) and bool(re.search(r"history|hx$|^(?:pm|ps|d|f|s)h$|^hp[ci]$", _key(label)))


def may_brief(heading: str) -> bool:
    """Whether it may be a part of the candidate's instructions."""
    is_context = re.fullmatch(
        r"scenario|situation|context|background|role|patient (?:details|information)", _key(heading)
    )
    return bool(is_context) or role_of(heading) in ("finding", "note")


def is_known(heading: str) -> bool:
    return is_history(heading) or role_of(heading) is not None


def lists_negatives(heading: str) -> bool:
    """Whether a bare "Fever" under it means that there is none."""
    return bool(_NEGATIVES.search(heading.casefold())) and "positive" not in heading.casefold()


def is_table_header(cells: tuple[str, ...]) -> bool:
    return all(_TABLE_HEADER.fullmatch(_key(cell)) or cell.isdigit() for cell in cells) and (
        sum(bool(_key(cell)) and not cell.isdigit() and _key(cell) not in ("yes", "no") for cell in cells) > 1
    )


def spelled_out(initials: list[str]) -> list[str]:
    """The labels that a run of single letters stands for, as in SOCRATES. The letters, if they follow no mnemonic."""
    for words in MNEMONICS:
        left = iter(words)
        found = [next((word for word in left if word[0] == letter.upper()), "") for letter in initials]
        if all(found) and len(initials) > 1:
            return found
    return initials
