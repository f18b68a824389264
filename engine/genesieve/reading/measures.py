"""Tables with several columns a sample, such as a count, a TPM and a call, and with two rows of header."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from genesieve.errors import InputError
from genesieve.reading import vocabulary
from genesieve.reading.cells import plain
from genesieve.reading.ledger import Ledger
from genesieve.words import some

Pairs = dict[int, tuple[str, str]]  # a column's sample and measure

MOST_MEASURES = 15  # of one sample, known by name or not
_MEASURE = re.compile(vocabulary.MEASURE)
_WORDS = vocabulary.MEASURE.replace(" ", "[-_. ]")
_ANY_MEASURE = re.compile(_WORDS, re.IGNORECASE)
_SUFFIXED = re.compile(rf"(?P<sample>.+?)[-_. :(]+(?P<measure>{_WORDS})\)?", re.IGNORECASE)
_PREFIXED = re.compile(rf"(?P<measure>{_WORDS})[-_. :]+(?P<sample>.+)", re.IGNORECASE)


def choose_measure(measures: Sequence[str], name: str, ledger: Ledger) -> str:
    """The user's choice, or else the first."""
    chosen = ledger.options.measure or next(iter(measures), "")
    if chosen not in measures:
        raise InputError(
            f"{name} has no measure {chosen}: choose among {some(measures)}.", "measure", measures
        )
    if len(measures) > 1:
        ledger.measures = list(measures)
        ledger.decided["measure"] = chosen
        others = [measure for measure in measures if measure != chosen]
        ledger.note(f"Each sample has several measures: took {chosen}, and not {some(others)}.")
    return chosen


def without_measure(name: str) -> str:
    """The sample in S1_FPKM, or in LFQ intensity S1."""
    match = _SUFFIXED.fullmatch(name) or _PREFIXED.fullmatch(name)
    return match["sample"] if match else name


def forward_filled(cells: list[str]) -> list[str]:
    """Merged cells leave their text in the first of them."""
    last = ""
    return [last := cell or last for cell in cells]


def stacked(header: list[str], below: list[str], columns: list[int]) -> Pairs:
    """Samples in the header, each above the same measures; or measures, each above the same samples."""
    above = forward_filled(header)
    pairs = {at: (above[at], below[at]) for at in columns if below[at] and above[at]}
    sizes = Counter(lower for _, lower in pairs.values())
    pairs = _complete({at: pair for at, pair in pairs.items() if sizes[pair[1]] == max(sizes.values())})
    is_banner = any(_MEASURE.fullmatch(plain(upper)) for upper, _ in pairs.values())
    return {at: (lower, upper) for at, (upper, lower) in pairs.items()} if is_banner else pairs


def in_header(header: list[str], columns: list[int], numeric: Iterable[int], file_stem: str) -> Pairs:
    """Measures told from one row of header."""
    if not _ANY_MEASURE.search(" ".join(header[:60] + header[-60:])):
        return {}
    return _interleaved(header, columns) or _affixed(header, columns) or _alone(header, numeric, file_stem)


def _complete(pairs: Pairs) -> Pairs:
    """The pairs, if they are every sample with every one of several measures."""
    samples, measures = ({pair[side] for pair in pairs.values()} for side in (0, 1))
    is_complete = len(measures) > 1 and len(set(pairs.values())) == len(pairs) == len(samples) * len(measures)
    return pairs if is_complete else {}


def _interleaved(header: list[str], columns: list[int]) -> Pairs:
    """S1, call, S2, call: R and pandas may have numbered the repeats."""
    names = {at: re.sub(r"(?<=[A-Za-z])\.\d+$", "", header[at]) for at in columns}
    sizes = Counter(names.values())
    repeated = {name for name, size in sizes.items() if size > 1 and _MEASURE.fullmatch(plain(name))}
    pairs: Pairs = {}
    for at in columns:
        if names[at] in repeated and at - 1 in names:
            pairs.setdefault(at - 1, (header[at - 1], "value"))
            pairs[at] = (pairs[at - 1][0], names[at])
    return pairs


def _affixed(header: list[str], columns: list[int]) -> Pairs:
    """S1_count, S1_FPKM; or S1, S1_FPKM; or Intensity S1, iBAQ S1."""
    for pattern in (_SUFFIXED, _PREFIXED):
        matches = ((at, pattern.fullmatch(header[at])) for at in columns)
        pairs = {at: (match["sample"], match["measure"]) for at, match in matches if match}
        if len(samples := {sample for sample, _ in pairs.values()}) > 1:
            pairs |= {at: (header[at], "value") for at in columns if header[at] in samples}
        sizes = Counter(sample for sample, _ in pairs.values())
        shared = {at: pair for at, pair in pairs.items() if sizes[pair[0]] > 1}  # not iBAQ peptides
        if _complete(shared) and len(shared) > max(0.8 * len(pairs), len(columns) / 20):
            return shared
    return {}


def _alone(header: list[str], numeric: Iterable[int], file_stem: str) -> Pairs:
    """One sample's own file, from salmon, kallisto, RSEM, StringTie, STAR or the GDC."""
    valued = [at for at in numeric if not vocabulary.ABOUT_GENE.fullmatch(plain(header[at]))]
    measures = [at for at in valued if _MEASURE.fullmatch(plain(header[at]))]
    are_several = len({header[at] for at in measures}) == len(measures) > 1
    is_alone = measures == valued or (are_several and len(valued) <= MOST_MEASURES)
    return {at: (file_stem, header[at]) for at in measures} if is_alone else {}
