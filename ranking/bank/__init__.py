"""Banks: the subjects, aspects and remarks that many characters share. A bank holds no character's facts.

>>> bank = load_bank("history")
>>> bank.frame("any pain in your chest?").subjects
('chest pain',)
>>> [each.question for each in describe_lines(bank, [Line("HPC", "Onset", "The cough began on Monday.")])]
['When did the cough start?']
"""

from ranking.bank.bank import BANKS, EXTENSIBLE_KINDS, SUBJECT_KINDS, Bank, bank_of, load_bank
from ranking.bank.frames import Frame
from ranking.bank.gaps import Gap, find_gaps
from ranking.bank.lines import Description, Line, describe_lines

__all__ = [
    "BANKS",
    "EXTENSIBLE_KINDS",
    "SUBJECT_KINDS",
    "Bank",
    "Description",
    "Frame",
    "Gap",
    "Line",
    "bank_of",
    "describe_lines",
    "find_gaps",
    "load_bank",
]
