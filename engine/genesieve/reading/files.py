"""Opening a user's file: unpacked, within the limits, and as lines of text."""

import bz2
import gzip
import io
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO

import charset_normalizer
import numpy as np

from genesieve.errors import InputError
from genesieve.reading.limits import Limits

HEAD = 1 << 18
CHUNK = 1 << 20
LONGEST_LINE = 50_000_000  # characters
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]
_ENDINGS = re.compile(
    r"(/quant(\.genes)?|/abundance|[._/]?ReadsPerGene\.out|\.genes|\.isoforms|([._]htseq)?[._]counts?)?"
    r"(\.[A-Za-z][A-Za-z0-9]{1,6})?(\.(gz|bz2|xz|zip))?$"
)
_GENERIC = ("quant.sf", "quant.genes.sf", "abundance.tsv", "ReadsPerGene.out.tab")
Line = tuple[int, str]  # with its number in the file


@dataclass
class File:
    name: str
    stream: IO[bytes]

    def rewound(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    @cached_property
    def head(self) -> bytes:
        return self.rewound().read(HEAD)

    @cached_property
    def encoding(self) -> str:
        # A head must not end inside a character. Whatever is valid UTF-8 is hardly ever anything else.
        head = self.head.rstrip(bytes(range(128, 256))) if len(self.head) == HEAD else self.head
        matches = charset_normalizer.from_bytes(head, cp_isolation=ENCODINGS, threshold=1)
        if not matches:
            raise InputError(f"{self.name} is not in a format that genesieve reads: save it as CSV in UTF-8.")
        return min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset).encoding

    @cached_property
    def _text(self) -> IO[str]:
        """Kept, since a wrapper that is dropped closes its stream."""
        return io.TextIOWrapper(self.stream, self.encoding, "replace")

    def lines(self) -> Iterator[Line]:
        """The lines without their ends, whichever kind those are."""
        self._text.seek(0)
        number = 1
        while chunk := self._text.read(HEAD):  # line by line, it would wait on the parsing threads too often
            rest = self._text.readline(LONGEST_LINE)
            lines = (chunk + rest).replace("\ufeff", "").removesuffix("\n").split("\n")
            if len(rest) == LONGEST_LINE:
                raise InputError(
                    f"{self.name}, line {number + len(lines) - 1} is too long for a row: is it a table?"
                )
            yield from enumerate(lines, number)
            number += len(lines)

    def count_lines(self) -> int:
        ends, end = 0, b"\n" if b"\n" in self.head or b"\r" not in self.head else b"\r"
        self.stream.seek(0)
        while chunk := self.stream.read(CHUNK):
            ends += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord(end)))
        return ends


@contextmanager
def opened(path: Path, limits: Limits) -> Iterator[File]:
    """The file, or if it is compressed a nameless unpacked copy, which no crash can leave behind."""
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}): check the file's name.") from None
    with stream:
        limits.check_bytes(path.name, path.stat().st_size)
        if not stream.peek(1):
            raise InputError(f"{path.name} is empty: export or download it again.")
        try:
            packed = _packed(path.name, stream)
        except zipfile.BadZipFile:
            raise damaged(path.name) from None
        if packed is None:
            yield File(name_of(path), stream)
            return
        with tempfile.TemporaryFile() as copy:
            for chunk in _chunks(path.name, packed):
                limits.check_bytes(path.name, copy.tell() + len(chunk))
                copy.write(chunk)
            yield File(name_of(path), copy)


def is_generic(name: str) -> bool:
    """salmon, kallisto and STAR give every sample's file one name, in a folder named for the sample."""
    return name.removesuffix(".gz") in _GENERIC


def name_of(path: Path) -> str:
    return f"{path.absolute().parent.name}/{path.name}" if is_generic(path.name) else path.name


def damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or was cut short: export or download it again.")


def _packed(name: str, stream: io.BufferedReader) -> io.BufferedIOBase | IO[bytes] | None:
    magic = stream.peek(10)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream)
    if re.match(rb"BZh\d1AY", magic):
        return bz2.BZ2File(stream)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(stream)
    if not magic.startswith(b"PK\x03\x04"):
        return None
    archive = zipfile.ZipFile(stream)
    members = [each for each in archive.namelist() if not each.endswith("/") and "__MACOSX" not in each]
    if {"[Content_Types].xml", "mimetype"} & set(members):  # a workbook
        return None
    if len(members) != 1 or archive.getinfo(members[0]).flag_bits & 1:
        raise InputError(f"{name} is an archive of several files, or a locked one: unpack it first.")
    return archive.open(members[0])


def _chunks(name: str, packed: io.BufferedIOBase | IO[bytes]) -> Iterator[bytes]:
    try:
        yield from iter(partial(packed.read, CHUNK), b"")
    except (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        raise damaged(name) from None


def stem(name: str) -> str:
    """A file's name without its extensions, or what a pipeline adds to a sample's name."""
    return _ENDINGS.sub("", name, count=1) or name
