"""`python -m benchmarks [TOPIC ...]` prints a Markdown table for each topic: a module here with `rows()`."""

import argparse
import importlib
from pathlib import Path

TOPICS = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef rows(" in path.read_text())
VERDICTS = {True: "met", False: "**missed**", None: ""}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}; default all")
    for topic in parser.parse_args().topics or TOPICS:
        if topic not in TOPICS:
            parser.error(f"there is no topic {topic}: choose from {', '.join(TOPICS)}")
        print(f"\n## {topic}\n\n| work | measured | target | |\n| --- | --- | --- | --- |", flush=True)
        for row in importlib.import_module(f"benchmarks.{topic}").rows():
            print(f"| {row.work} | {row.measured} | {row.target} | {VERDICTS[row.met]} |", flush=True)
