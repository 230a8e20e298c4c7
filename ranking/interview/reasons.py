"""What an author is told when a feature of a line decides a match."""

_REASONS = {
    "words in common": ("words_", "turn_words"),
    "the aspect asked about": ("aspect", "near_aspect", "other_aspect", "unasked_aspect", "turn_aspect", "given_"),
    "the part of the body": ("site", "same_site", "other_site", "unasked_site"),
    "the person asked about": ("person", "family_", "other_person"),
    "staying on the subject": ("kept_", "present_", "says_present", "lead_", "same_heading", "like_the_last"),
    "the order of the script": ("said", "is_", "was_", "nearness"),
    "fitting its answer": ("answer", "turn_answer", "line_"),
    "the bank's wordings": ("wording", "turn_wording", "bank_"),
    "overall meaning": ("question", "label", "heading", "line", "clause_", "turn_line", "rough"),
}


def reason_for(feature: str) -> str:
    return next(
        (reason for reason, starts in _REASONS.items() if feature.startswith(starts)), "the subject asked about"
    )
