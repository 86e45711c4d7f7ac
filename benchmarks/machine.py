"""What the benchmark runs on, and the settings that would hold a peer below it."""

import os
import platform
import re
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import psutil
from threadpoolctl import threadpool_info

from genkern._runtime.config import build_information

_BRAKES = (
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "MKL_ENABLE_INSTRUCTIONS",
    "NPY_DISABLE_CPU_FEATURES",
)
_LIFTED = "GENKERN_BENCHMARK_LIFTED"
_PEERS = {
    "numpy",
    "scipy",
    "scikit-learn",
    "faiss-cpu",
    "fastjsd",
    "numba",
    "numkong",
    "pynndescent",
    "hmmlearn",
    "scikit-image",
    "graphkit-learn",
    "distributed",
    "aeon",
    "dtaidistance",
    "gkmsvm-lite",
    "parasail",
    "tslearn",
    "grakel",
    "scikit-bio",
}


def brakes() -> list[str]:
    return [f"{name}={os.environ[name]}" for name in _BRAKES if name in os.environ]


def restart_without_brakes() -> None:
    """The libraries read these settings as they load, so only a new process is free of them."""
    if brakes():
        free = {name: value for name, value in os.environ.items() if name not in _BRAKES}
        command = [sys.executable, *sys.orig_argv[1:]]
        sys.exit(subprocess.call(command, env=free | {_LIFTED: ", ".join(brakes())}))


def describe_machine() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else []
    versions = {d.name: d.version for d in distributions() if d.name.lower() in _PEERS}
    # NumPy and SciPy may each bring a library of their own.
    kernels = {
        f"{blas['internal_api']} {blas['version']} on {blas.get('architecture', 'its own choice')}"
        for blas in threadpool_info()
        if blas["user_api"] == "blas"
    }
    return {
        "CPU": f"{models[0] if models else platform.machine()}, {psutil.cpu_count()} cores",
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "BLAS kernel": ", ".join(sorted(kernels)) or "unknown",
        "settings lifted": os.environ.get(_LIFTED, "none"),
        "settings kept": ", ".join(brakes()) or "none",
        "Python": platform.python_version(),
        **{name: value for name, value in build_information().items() if name != "threads"},
        **dict(sorted(versions.items())),
    }
