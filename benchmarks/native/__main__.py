"""Times Jensen-Shannon matrices from C++ and from Python, then a user's per-bin term."""

import subprocess
import timeit
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import genkern as gk
from benchmarks.jobs.histogram import dirichlet
from genkern._runtime.native import instruction_set

SIZES = [(10, 64, 20_000), (100, 64, 2000), (1000, 512, 15)]


def build(folder: str) -> None:
    """Against the package's own headers, with the flags of its module."""
    march = "" if instruction_set == "baseline" else f"-march={instruction_set}"
    options = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_FLAGS": f"{march} -fno-math-errno -fno-trapping-math",
        "CMAKE_PREFIX_PATH": distribution("cmeel-eigen").locate_file("cmeel.prefix"),
        "genkern_DIR": gk.get_cmake_dir(),
    }
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    configure = ["-S", str(Path(__file__).parent), "-B", folder, *definitions]
    for arguments in (configure, ["--build", folder]):
        subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    with TemporaryDirectory() as folder, gk.config_context(n_threads=2):
        build(folder)
        program = Path(folder) / "jensen_shannon"
        print("| pairs | bins | C++, µs | Python, µs | relative gap of the sums |")
        print("|---|--:|--:|--:|--:|")
        for rows, bins, calls in SIZES:
            X, Y = dirichlet(rows, rows, bins)
            command = [str(part) for part in (program, rows, bins, calls)]
            output = subprocess.check_output(command, input=X.tobytes() + Y.tobytes())
            native, total = map(float, output.split())
            call = partial(gk.JensenShannonKernel(), X, Y)
            python = min(timeit.repeat(call, number=1, repeat=calls))
            times = f"{native * 1e6:,.0f} | {python * 1e6:,.0f}"
            print(
                f"| {rows:,} x {rows:,} | {bins} | {times} | {abs(call().sum() / total - 1):.0e} |"
            )
        print(flush=True)
        subprocess.run(Path(folder) / "own_term", check=True)


if __name__ == "__main__":
    main()
