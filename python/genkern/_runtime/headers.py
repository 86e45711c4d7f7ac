"""Where the installed C++ headers are."""

from importlib.resources import files


def get_include() -> str:
    """The folder to add to a C++ compiler's include path. Eigen is not in it."""
    return str(files("genkern") / "include")


def get_cmake_dir() -> str:
    """The value to give CMake as ``genkern_DIR``, for ``find_package(genkern)``."""
    return str(files("genkern") / "share" / "cmake" / "genkern")
