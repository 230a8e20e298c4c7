"""An index of the words that each pattern needs, so that a sentence is matched against only a few patterns."""

from collections.abc import Iterable, Mapping

from ranking.chatscript.patterns import Group, Mark, Node, Term

Way = list[frozenset[str]]
"""One way for a pattern to match: the sentence must hold a key from each set."""

_MAX_WAYS = 32
_SETS_KEPT = 4


def _ways(node: Node) -> list[Way]:
    if isinstance(node, Term):
        return [[frozenset([node.key])]]
    if isinstance(node, Mark) and node.kind == "unsupported":
        return []
    if not isinstance(node, Group) or node.kind == "{":
        return [[]]
    if node.kind == "[":
        options = [way for item in node.items for way in _ways(item)]
        singles = [way[0] for way in options if len(way) == 1]
        return [way for way in options if len(way) != 1] + ([[frozenset().union(*singles)]] if singles else [])
    ways: list[Way] = [[]]
    for item in node.items:
        more = _ways(item)
        # Ignoring an item only lets more sentences through.
        if len(ways) * len(more) <= max(_MAX_WAYS, len(ways), len(more)):
            ways = [(way + extra)[-2 * _SETS_KEPT :] for way in ways for extra in more]
    return ways


class RequiredWords:
    """Each way has a bit in each of a few bands, one band for each set of keys. All its bits must be set."""

    def __init__(self, patterns: Mapping[int, Node]) -> None:
        ways = [(number, way) for number, pattern in patterns.items() for way in _ways(pattern)]
        self._numbers = [number for number, _ in ways]
        self._free = 0
        self._bits: dict[str, int] = {}
        for row, (_, way) in enumerate(ways):
            # Longer words are rarer, and so rule out more.
            kept = sorted(way, key=lambda keys: -min(map(len, keys)))[:_SETS_KEPT]
            for band in range(_SETS_KEPT):
                bit = 1 << (band * len(ways) + row)
                if band >= len(kept):
                    self._free |= bit
                    continue
                for key in kept[band]:
                    self._bits[key] = self._bits.get(key, 0) | bit

    def candidates(self, keys: Iterable[str]) -> list[int]:
        """The numbers of the patterns that may match a sentence with these keys."""
        bits, width = self._free, len(self._numbers)
        for key in keys:
            if key in self._bits:
                bits |= self._bits[key]
        rows = bits
        for band in range(1, _SETS_KEPT):
            rows &= bits >> (band * width)
        found: dict[int, None] = {}
        while rows:
            row = rows.bit_length() - 1
            found[self._numbers[row]] = None
            rows ^= 1 << row
        return list(found)
