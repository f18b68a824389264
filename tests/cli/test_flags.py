"""The command in a report means what the run was given, whatever the names."""

import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from genesieve.comparison.settings import CompareSettings
from genesieve.dataset import Source
from genesieve.flags import command, flag, from_flags
from genesieve.options import ReadOptions
from genesieve.settings import Settings
from genesieve_cli.main import build_parser

PARSER = build_parser()
NAMES = st.text(" -=\\'\"$`;*\n%aé", max_size=5)
OPTIONS = st.builds(
    ReadOptions,
    label=st.none() | NAMES,
    subject=st.none() | NAMES,
    drop=st.lists(NAMES, max_size=2),
    keep=st.dictionaries(NAMES, st.lists(NAMES, min_size=1, max_size=2), max_size=2),
    merge=st.dictionaries(NAMES, NAMES, max_size=2),
)


def parsed(line):
    """The command's arguments, as a real shell hands them over."""
    script = f"genesieve() {{ printf '%s\\0' \"$@\"; }}\n{line}"
    words = subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout.decode().split("\0")
    return PARSER.parse_args(words[:-1])


@given(OPTIONS, st.none() | NAMES, NAMES)
@example(ReadOptions(label="--", drop=["--", "-"], assign={"--": "--", "a\\": "="}), "--", "-")
def test_any_names_survive_the_shell(options, up, name):
    settings, file = Settings(up=up, n_genes=7, threshold=0.1 + 0.2), f"{name}.csv"
    arguments = parsed(command(Source(matrices=[file, "b.csv"], sheet=file, options=options), settings))
    assert from_flags(arguments, ReadOptions) == options
    assert from_flags(arguments, Settings) == settings
    assert [path.name for path in (*arguments.matrix, arguments.sheet)] == [file, "b.csv", file]


def test_a_comparison_is_repeated_by_compare():
    settings = CompareSettings(tong=True, only=["f_test"], seed=3, n_genes=9)
    line = command(Source(matrices=["m.csv"]), settings)
    assert line.startswith("genesieve compare m.csv")
    assert from_flags(parsed(line), CompareSettings) == settings


@pytest.mark.parametrize(
    ("name", "model"), [("run", Settings), ("compare", CompareSettings), ("inspect", ReadOptions)]
)
def test_help_has_every_field_in_its_own_words(capsys, name, model):
    with pytest.raises(SystemExit):
        PARSER.parse_args([name, "--help"])
    shown = "".join(capsys.readouterr().out.split())
    for field, about in model.model_fields.items():
        assert flag(field) in shown and "".join(about.description.split()) in shown
