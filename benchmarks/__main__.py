"""Prints a Markdown table of every job, and writes the same as JSON."""

import argparse
import json
import platform
import re
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path
from pkgutil import iter_modules

import psutil
from threadpoolctl import threadpool_limits

import genkern as gk
from benchmarks import jobs
from benchmarks.ceilings import measure_rates
from benchmarks.datasets import MissingDataError
from benchmarks.harness import Measurement, measure
from genkern._runtime.config import build_information

JOBS = {
    name: job
    for module in iter_modules(jobs.__path__)
    for name, job in import_module(f"benchmarks.jobs.{module.name}").JOBS.items()
}
PEERS = {
    "numpy",
    "scipy",
    "scikit-learn",
    "faiss-cpu",
    "fastjsd",
    "numba",
    "numkong",
    "hmmlearn",
    "scikit-image",
    "graphkit-learn",
    "distributed",
}
HEADER = """| job | contender | ms | peak MB | relative error | time ratio | target | ceiling |
|---|---|--:|--:|--:|--:|---|---|"""


def describe_machine() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else []
    versions = {d.name: d.version for d in distributions() if d.name.lower() in PEERS}
    return {
        "CPU": f"{models[0] if models else platform.machine()}, {psutil.cpu_count()} cores",
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "Python": platform.python_version(),
        **build_information(),
        **dict(sorted(versions.items())),
    }


def targets(result: Measurement) -> str:
    aims = []
    if result.target is not None:
        aims.append((f"{result.target:.3g}", result.ratio >= result.target))
    if result.memory_target is not None and result.peak_bytes is not None:
        limit = result.memory_target
        aims.append((f"{limit / 1e6:,.0f} MB", result.peak_bytes <= limit))
    if result.lead_target is not None and result.lead is not None:
        aims.append((f"accuracy within {result.lead_target:g}", result.lead <= result.lead_target))
    if result.time_target is not None:
        aims.append((f"{result.time_target * 1e3:g} ms", min(result.times) <= result.time_target))
    return "; ".join(f"{aim}, {'met' if met else 'missed'}" for aim, met in aims)


def table_row(result: Measurement, *, first: bool) -> str:
    error = "" if result.error is None else f"{result.error:.0e}"
    cells = [
        result.job if first else "",
        result.contender,
        f"{min(result.times) * 1e3:,.1f}",
        "" if result.peak_bytes is None else f"{result.peak_bytes / 1e6:,.0f}",
        error if result.accuracy is None else f"accuracy {result.accuracy:.4f}",
        "" if first else f"{result.ratio:.3g}",
        targets(result),
        "" if result.ceiling is None else f"{result.ceiling[1]:.1%} of {result.ceiling[0]}",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the jobs whose name contains one")
    parser.add_argument("--json", type=Path, default=Path("benchmark.json"), help="where to write")
    arguments = parser.parse_args()
    words = [word.lower() for word in arguments.words] or [""]
    chosen = [name for name in JOBS if any(word in name.lower() for word in words)]
    if not chosen:
        parser.error(f"no such job; the jobs are: {'; '.join(JOBS)}")
    results: list[Measurement] = []
    with threadpool_limits(2), gk.config_context(n_threads=2):
        machine = describe_machine()
        print("; ".join(f"{name}: {value}" for name, value in machine.items()), end="\n\n")
        rates = measure_rates()
        listed = "; ".join(f"{name}: {rate / 1e9:.3g}" for name, rate in rates.items())
        print(f"Ceilings, in 1e9 bytes or operations a second. {listed}\n\n{HEADER}")
        for name in chosen:
            try:
                measured = measure(name, JOBS[name](), rates)
            except MissingDataError as reason:
                print(f"| {name} | skipped: {reason} | | | | | | |")
                continue
            results += measured
            for result in measured:
                print(table_row(result, first=result is measured[0]), flush=True)
    report = {"machine": machine, "rates": rates, "results": [asdict(result) for result in results]}
    arguments.json.write_text(json.dumps(report, indent=1))


if __name__ == "__main__":  # Dask's workers import this module again
    main()
