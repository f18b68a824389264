import textwrap

import pytest

import genesieve


@pytest.fixture
def write(tmp_path):
    """Save an indented block of text as a file."""

    def write(text, name="matrix.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(textwrap.dedent(text).lstrip("\n").encode(encoding))
        return path

    return write


@pytest.fixture
def read(write):
    """Read a matrix, and perhaps a sheet and an annotation, given as text."""

    def read(matrix, sheet=None, annotation=None, **options):
        return genesieve.read(
            write(matrix),
            sheet=sheet and write(sheet, "sheet.csv"),
            annotation=annotation and write(annotation, "genes.csv"),
            **options,
        )

    return read
