"""Prints the scoreboard: our first choice for each kind of data, beside the usual tool."""

import argparse
import warnings

import genkern as gk
from benchmarks.datasets import MissingDataError
from benchmarks.scoreboard.contest import HEADER, row
from benchmarks.scoreboard.contests import CONTESTS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scoreboard", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the rows whose name holds one of these")
    words = [word.lower() for word in parser.parse_args().words or [""]]
    names = [name for name in CONTESTS if any(word in name.lower() for word in words)]
    if not names:
        parser.error(f"no row has such a name; the rows are {'; '.join(CONTESTS)}")
    warnings.simplefilter("ignore", gk.EmptyRowWarning)  # WebKB has empty pages
    print(HEADER)
    missing = []
    for name in names:
        try:
            print(row(name, CONTESTS[name]()), flush=True)
        except (MissingDataError, ModuleNotFoundError) as reason:
            missing.append(f"{name} did not run: {reason}\n")
    parser.exit(bool(missing), "".join(missing))


if __name__ == "__main__":
    main()
