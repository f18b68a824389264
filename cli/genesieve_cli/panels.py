"""The commands that take a finished run: predict and pathways."""

import argparse
from pathlib import Path

import genesieve
from genesieve.flags import from_flags
from genesieve.options import ReadOptions
from genesieve_cli.output import check_file, write_file
from genesieve_cli.studies import add_files
from genesieve_cli.terminal import Commands, add_command, say, table

PATHWAYS_SHOWN = 10


def add_commands(commands: Commands) -> None:
    parser = _add_run(add_command(commands, predict, "RUN_DIR MATRIX --out CSV"))
    parser.add_argument(
        "--out", metavar="CSV", type=Path, required=True, help="The file for the predictions."
    )
    parser.add_argument(
        "--fill-missing",
        action="store_true",
        help="Give panel genes that the matrix lacks their training mean, at a cost in accuracy.",
    )
    add_files(parser, "+")

    parser = _add_run(add_command(commands, pathways, "RUN_DIR GMT"))
    parser.add_argument("gmt", metavar="GMT", type=Path, help="Gene sets, such as MSigDB's Hallmark file.")
    parser.add_argument("--out", metavar="CSV", type=Path, help="A file for the whole table.")


def _add_run(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("run", metavar="RUN_DIR", type=Path, help="The folder that genesieve run wrote.")
    return parser


def predict(arguments: argparse.Namespace) -> None:
    """Use a run's panel on new samples; with labels, validate it on them."""
    options = from_flags(arguments, ReadOptions).model_dump(exclude_defaults=True)
    check_file(arguments.out, "sample,predicted,")
    predicted = genesieve.predict(
        arguments.run, arguments.matrix, arguments.sheet, fill_missing=arguments.fill_missing, **options
    )
    write_file(arguments.out, predicted.csv())
    say(*predicted.summary, *(f"  {note}" for note in predicted.notes), "")
    if (validation := predicted.validation) and validation.confusion:
        rows = [(name, *row) for name, row in zip(predicted.names, validation.confusion, strict=True)]
        say(*table([("label \\ predicted", *predicted.names), *rows]), "")
    say(f"The predictions are in {arguments.out}")


def pathways(arguments: argparse.Namespace) -> None:
    """Find the gene sets that a run's genes are enriched in."""
    from genesieve.pathways import enrich
    from genesieve.result import Result

    if arguments.out:
        check_file(arguments.out, "pathway,description,")
    enrichment = enrich(Result.load(arguments.run), arguments.gmt)
    if arguments.out:
        write_file(arguments.out, enrichment.csv())
    best = [
        (each.name, f"{each.overlap} of {each.size}", f"{each.p_value:.2g}", f"{each.q_value:.2g}")
        for each in enrichment.pathways[:PATHWAYS_SHOWN]
    ]
    say(enrichment.summary, "", *table([("gene set", "selected", "p", "q"), *best]))
