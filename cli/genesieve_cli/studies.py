"""The commands that take a study: run, compare and inspect."""

import argparse
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genesieve.comparison.settings import CompareSettings
from genesieve.errors import InputError
from genesieve.flags import add_flags, from_flags
from genesieve.options import ReadOptions
from genesieve.settings import Choices, Settings
from genesieve_cli.output import check_writable
from genesieve_cli.terminal import Commands, add_command, progress_bar, say, table

if TYPE_CHECKING:
    from genesieve.dataset import Dataset
    from genesieve.result import Result

GENES_SHOWN = 10
COLUMNS_SHOWN = {"rank", "gene", "symbol", "description", "marker", "frequency"}


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, run, "MATRIX --out DIR")
    _add_job(parser, Settings)
    parser.add_argument(
        "--pathways",
        metavar="GMT",
        type=Path,
        action="append",
        default=[],
        help="Test the selected genes against these gene sets, in the report too. (repeat for several)",
    )
    _add_job(add_command(commands, compare, "MATRIX --out DIR"), CompareSettings)
    parser = add_command(commands, inspect, "MATRIX")
    parser.add_argument("--json", action="store_true", help="Print everything, as the HTTP API gives it.")
    _add_study(parser)


def _add_job(parser: argparse.ArgumentParser, settings: type[Choices]) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="The folder for the results.")
    parser.add_argument(
        "--workers", metavar="N", type=_count, help="Processes to use. It does not change the result."
    )
    add_flags(parser.add_argument_group("settings"), settings)
    _add_study(parser)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def _add_study(parser: argparse.ArgumentParser) -> None:
    files = add_files(parser, "*")
    files.add_argument("--annotation", metavar="FILE", type=Path, help="A table of gene ids and symbols.")
    files.add_argument("--example", action="store_true", help="Use the bundled leukemia study as MATRIX.")


def add_files(parser: argparse.ArgumentParser, matrices: str) -> argparse._ArgumentGroup:
    files = parser.add_argument_group("files")
    files.add_argument(
        "matrix",
        metavar="MATRIX",
        type=Path,
        nargs=matrices,
        help="Expression values, either way round. Several files are joined on gene id.",
    )
    files.add_argument("--sheet", metavar="FILE", type=Path, help="A table of samples and their labels.")
    add_flags(parser.add_argument_group("corrections to how the files are read"), ReadOptions)
    return files


def _read(arguments: argparse.Namespace) -> "Dataset":
    options = from_flags(arguments, ReadOptions)
    if arguments.example == bool(arguments.matrix):
        raise InputError("Name either a matrix file or --example.")
    from genesieve.example import example_files
    from genesieve.reading import read

    files: dict[str, Any] = example_files() if arguments.example else {}
    files |= {name: path for name in ("matrix", "sheet", "annotation") if (path := getattr(arguments, name))}
    return read(**files, **options.model_dump(exclude_defaults=True))


def _introduce(data: "Dataset") -> None:
    say(f"Read {len(data.samples):,} samples and {len(data.genes):,} genes; the label is {data.label}.")
    say(*(f"  {note}" for note in data.notes), "")


def run(arguments: argparse.Namespace) -> None:
    """Select genes and validate them on held-out samples."""
    settings = from_flags(arguments, Settings)
    from genesieve.analysis import Analysis
    from genesieve.downloads.folder import check_folder, save
    from genesieve.pathways import enrich, match_names, read_gmt
    from genesieve.report.verdict import verdict
    from genesieve.result import Result

    check_writable(arguments.out)
    check_folder(arguments.out, Result)
    libraries = [read_gmt(path) for path in arguments.pathways]
    data = _read(arguments)
    for library in libraries:
        match_names(library, data.genes, data.symbols)
    job = Analysis(data, settings)
    _introduce(data)
    with progress_bar() as progress:
        result = job.run(arguments.workers, progress)
    pathways = [enrich(result, library) for library in libraries]
    save(result, arguments.out, pathways)
    say(*str(verdict(result)).split("\n"), *(f"{each.name}: {each.summary}" for each in pathways), "")
    say(*table(_first_genes(result)), "")
    say(f"The list is {arguments.out / 'genes.csv'}; the report is {arguments.out / 'report.html'}")


def _first_genes(result: "Result") -> list[list[str]]:
    from genesieve.report.tables import gene_table

    genes = gene_table(result)
    columns = [column for column in genes.columns if column.key in COLUMNS_SHOWN]
    first = [
        row | {"description": textwrap.shorten(row.get("description", ""), 40, placeholder="...")}
        for row in genes.rows[:GENES_SHOWN]
    ]
    rows = [[column.shown(row[column.key]) for column in columns] for row in first]
    return [[column.title.lower() for column in columns], *rows]


def compare(arguments: argparse.Namespace) -> None:
    """Score other methods beside genesieve, on the same folds."""
    settings = from_flags(arguments, CompareSettings)
    from genesieve.comparison.job import Comparing
    from genesieve.comparison.result import Comparison
    from genesieve.downloads.folder import check_folder

    check_writable(arguments.out)
    check_folder(arguments.out, Comparison)
    data = _read(arguments)
    job = Comparing(data, settings)
    _introduce(data)
    with progress_bar() as progress:
        comparison = job.run(arguments.workers, progress)
    comparison.save(arguments.out)
    rows = [
        (row.name, f"{row.score:.3f}", "{:.3f} to {:.3f}".format(*row.interval))
        if row.interval
        else (row.name, "failed", row.error)
        for row in comparison.rows
    ]
    say(comparison.verdict, *comparison.notes, "")
    say(*table([("method", comparison.outcome.metric.replace("_", " "), "95% interval"), *rows]), "")
    say(f"The table is {arguments.out / 'comparison.csv'}; the report is {arguments.out / 'report.html'}")


def inspect(arguments: argparse.Namespace) -> None:
    """Show how the files are read, and what was guessed."""
    data = _read(arguments)
    from genesieve.reading.review import review
    from genesieve_cli.inspection import lines

    if arguments.json:
        print(review(data).model_dump_json(ensure_ascii=True))
    else:
        say(*lines(review(data)))
