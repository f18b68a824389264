"""Matching one list of names to another: exactly where possible, and never by a part of a field."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from genesieve.reading.cells import plain
from genesieve.reading.measures import without_measure

_EXTENSIONS = re.compile(
    r"(?:[._]?Aligned)?(?:[._](?:sorted|sortedByCoord|out|markdup|dedup|htseq|counts?))*"
    r"\.(?:bam|sam|cram|cel|fastq|fq|txt|tsv|csv|tab|sf|counts?|gpr|idat|raw|mzml)(?:\.gz)?$",
    re.IGNORECASE,
)
_BARCODE = re.compile(
    r"tcga[-._](\w\w)[-._]([a-z0-9]{4})(?:[-._](\d\d)([a-z])?"
    r"(?:[-._](\d\d)([a-z])?(?:[-._](\w{4})(?:[-._](\d\d))?)?)?)?(?![a-z0-9])",
    re.IGNORECASE,
)


def barcode(name: str) -> tuple[str, ...]:
    """The fields of a TCGA barcode (site, participant, tissue, vial and so on), or none."""
    match = _BARCODE.match(name)
    return tuple(field.upper() for field in match.groups() if field) if match else ()


def tissue(name: str) -> str:
    """What a TCGA barcode's sample type says, if anything."""
    code = "".join(barcode(name)[2:3])
    return {"0": "tumor", "1": "normal"}.get(code[:1], "")


def as_r_names(name: str) -> str:
    """Without case, punctuation, or the X that R puts before a digit."""
    return re.sub(r"^x ?(?=\d)", "", plain(name))


def loosely(name: str) -> str:
    """Also without a file's folder and extension, or leading zeros."""
    if (bare := _EXTENSIONS.sub("", name)) != name:
        name = re.split(r"[/\\]", bare)[-1]
    return re.sub(r"(?<!\d)0+(?=\d)", "", as_r_names(re.sub(r"^(\d+)\.0$", r"\1", name)))


def _unspaced(name: str) -> str:
    return re.sub(r"(?<!\d) | (?!\d)", "", loosely(name))


def _folder(name: str) -> str:
    """Aligners give each sample's file the same name, in a folder named for the sample."""
    return loosely(re.split(r"[/\\]", name)[-2:][0])


def _unmeasured(name: str) -> str:
    return loosely(without_measure(name))


def _accession(name: str) -> str:
    """GEO begins the name of each sample's file with its accession."""
    found = re.match(r"(GSM|[SED]RR)\d+(?![^-_.])", name)
    return found[0] if found else name


@dataclass
class Match:
    rows: list[list[int]]  # for each name, the places of the keys that it matched
    exact: int
    loose: list[tuple[str, str]]  # a name and its key, where they differ

    @property
    def matched(self) -> int:
        return sum(map(bool, self.rows))


def match(names: Sequence[str], keys: Sequence[str]) -> Match:
    places: dict[str, list[int]] = defaultdict(list)
    for place, key in enumerate(keys):
        if key:
            places[key].append(place)
    found = {name: [name] for name in names if name in places}
    exact = sum(name in found for name in names)
    for spelling in (str.casefold, as_r_names, loosely, _unspaced, _folder, _unmeasured, _accession):
        if not (
            unfound := [name for name in dict.fromkeys(names) if name not in found and not barcode(name)]
        ):
            break
        used = {key for chosen in found.values() for key in chosen}
        free = _by(spelling, (key for key in places if key not in used))
        for spelled, alike in _by(spelling, unfound).items():
            if len(alike) == 1 and len(free.get(spelled, ())) == 1:
                found[alike[0]] = free[spelled]
    found |= _by_barcode([name for name in names if name not in found and barcode(name)], places)
    rows = [[place for key in found.get(name, ()) for place in places[key]] for name in names]
    return Match(rows, exact, [(name, chosen[0]) for name, chosen in found.items() if chosen != [name]])


def _by(spelling: Callable[[str], str], names: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[spelling(name)].append(name)
    return groups


def _by_barcode(names: list[str], keys: Iterable[str]) -> dict[str, list[str]]:
    """A barcode matches itself, or else the longer ones that begin with it, or else the longest shorter."""
    if not names:
        return {}
    whole, longer = defaultdict(list), defaultdict(list)
    for key in keys:
        fields = barcode(key)
        whole[fields].append(key)
        for length in range(2, len(fields)):
            longer[fields[:length]].append(key)
    found = {}
    for name in names:
        fields = barcode(name)
        shorter = (whole[fields[:length]] for length in range(len(fields) - 1, 1, -1))
        if chosen := whole[fields] or longer[fields] or next((each for each in shorter if each), []):
            found[name] = chosen
    return found
