"""One module a format. A file's content decides which, never its name."""

import re
from importlib import import_module
from typing import Protocol, cast

from genesieve.errors import InputError
from genesieve.reading.files import File
from genesieve.reading.grid import Table
from genesieve.reading.ledger import Ledger
from genesieve.reading.sheets import Sheet

BINARY = {b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1": "parquet", b"\x89HDF": "h5ad"}
TEXT = {
    "geo": r'\s*"?(!(Series|Sample|series_matrix)_|\^(DATABASE|DATASET|SERIES|PLATFORM|Annotation)\b)',
    "gct": r'\s*"?#1\.[23]\b',
    "res": r"\s*Description\tAccession\t.*\n.*\n\d+\s*\n",
    "cls": r"\s*(\d+[ \t,]+\d+[ \t,]+1[ \t,]*\n\s*#|#numeric\b)",
    "arff": r"(?i)(\s*%.*\n)*\s*@relation\b",
}
UNREAD = {  # what users may well try
    rb"RD[XA]\d\n|X\n\x00\x00": "an R data file: write the matrix with write.csv",
    rb"%PDF": "a PDF: upload the table itself, as CSV or xlsx",
    rb"%%MatrixMarket": "a Matrix Market file, which has no gene names: save it as h5ad",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML, not a table: download it again, or save it as CSV",
    rb"(?s).{257}ustar": "a tar archive: unpack it first",
    rb"\x89PNG|\xff\xd8\xff": "a picture: upload the table itself, as CSV or xlsx",
}


class Format(Protocol):
    def table(self, file: File, ledger: Ledger) -> Table:
        """The file as a matrix."""

    def sheets(self, file: File, ledger: Ledger) -> list[Sheet]:
        """The file as text about samples or genes."""


def format_of(file: File) -> Format:
    return cast(Format, import_module(f"{__name__}.{_name(file)}"))


def _name(file: File) -> str:
    if file.head[:4] in BINARY:
        return BINARY[file.head[:4]]
    for magic, what in UNREAD.items():
        if re.match(magic, file.head):
            raise InputError(f"{file.name} is {what}.")
    head = re.sub("\r\n?", "\n", file.head.decode(file.encoding, errors="replace")).lstrip("\ufeff")
    if len(re.findall("[\x00-\x08]", head[:4000])) > 20:
        raise InputError(f"{file.name} is not in a format that genesieve reads: save it as CSV in UTF-8.")
    return next((name for name, start in TEXT.items() if re.match(start, head)), "delimited")
