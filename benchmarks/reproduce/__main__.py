"""Runs published protocols with fixed seeds, and prints our results beside the papers'."""

import argparse
import warnings

import genkern as gk
from benchmarks.datasets import MissingDataError
from benchmarks.reproduce import (
    blakely,
    cuturi,
    kashima,
    kudo,
    lafferty,
    lebanon,
    martins,
    mirkat,
    morris,
    saigo,
)
from benchmarks.reproduce.report import LEGEND, markdown

PROTOCOLS = {
    "lafferty": lafferty.run,
    "martins": martins.run,
    "cuturi": cuturi.run,
    "kashima": kashima.run,
    "lebanon": lebanon.run,
    "kudo": kudo.run,
    "saigo": saigo.run,
    "blakely": blakely.run,
    "morris": morris.run,
    "mirkat": mirkat.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reproduce", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(PROTOCOLS)}; by default all")
    parser.add_argument("--runs", type=int, help="repeat so often, whatever the protocol says")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in PROTOCOLS:
            parser.error(f"no protocol {name!r}; the protocols are {', '.join(PROTOCOLS)}")
    if arguments.runs is not None and arguments.runs < 2:
        parser.error("a spread needs --runs of at least 2")
    options = {} if arguments.runs is None else {"runs": arguments.runs}
    warnings.simplefilter("ignore", gk.EmptyRowWarning)  # WebKB has empty pages
    print(LEGEND)
    missing = []
    for name in arguments.names or PROTOCOLS:
        try:
            print(f"\n## {name}\n\n{markdown(PROTOCOLS[name](**options))}", flush=True)
        except MissingDataError as reason:
            missing.append(f"{name} did not run: {reason}\n")
    parser.exit(bool(missing), "".join(missing))


if __name__ == "__main__":
    main()
