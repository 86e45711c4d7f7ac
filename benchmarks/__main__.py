"""Prints Markdown tables of every job, and writes the same as JSON."""

import argparse
import json
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from threadpoolctl import threadpool_limits

from benchmarks import jobs, tables
from benchmarks.ceilings import measure_rates
from benchmarks.datasets import MissingDataError
from benchmarks.harness import Measurement, measure
from benchmarks.machine import describe_machine, restart_without_brakes

JOBS = {
    name: job
    for module in iter_modules(jobs.__path__)
    for name, job in import_module(f"benchmarks.jobs.{module.name}").JOBS.items()
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the jobs whose name contains one")
    parser.add_argument("--json", type=Path, default=Path("benchmark.json"), help="where to write")
    parser.add_argument(
        "--keep-blas", action="store_true", help="keep OPENBLAS_CORETYPE and the like"
    )
    arguments = parser.parse_args()
    words = [word.lower() for word in arguments.words] or [""]
    chosen = [name for name in JOBS if any(word in name.lower() for word in words)]
    if not chosen:
        parser.error(f"no such job; the jobs are: {'; '.join(JOBS)}")
    if not arguments.keep_blas:
        restart_without_brakes()
    machine = describe_machine()
    print("; ".join(f"{name}: {value}" for name, value in machine.items()), end="\n\n")
    with threadpool_limits(2):
        rates = measure_rates()
    listed = "; ".join(f"{name}: {rate / 1e9:.3g}" for name, rate in rates.items())
    print(f"Ceilings, in 1e9 bytes or operations a second. {listed}\n\n{tables.DETAILS}")
    measured: list[list[Measurement]] = []
    for name in chosen:
        try:
            measured.append(measure(name, JOBS[name](), rates))
        except MissingDataError as reason:
            print(f"| {name} | skipped: {reason} |")
            continue
        for result in measured[-1]:
            print(tables.details(result, first=result is measured[-1][0]), flush=True)
        results = [asdict(result) for job in measured for result in job]
        report = {"machine": machine, "rates": rates, "results": results}
        arguments.json.write_text(json.dumps(report, indent=1))
    print("", tables.HEADLINES, *filter(None, map(tables.headline, measured)), sep="\n")


if __name__ == "__main__":  # Dask's workers import this module again
    main()
