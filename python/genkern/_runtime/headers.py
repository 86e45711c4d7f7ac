"""Where the installed C++ headers are."""

from importlib.resources import files


def get_include() -> str:
    """The folder to add to a C++ compiler's include path. Eigen is not in it.

    Returns
    -------
    folder : str
        Inside the installed package.

    See Also
    --------
    get_cmake_dir : The folder for CMake's `find_package`.

    Examples
    --------
    >>> import genkern as gk
    >>> option = f"-I{gk.get_include()}"
    """
    return str(files("genkern") / "include")


def get_cmake_dir() -> str:
    """The value to give CMake as ``genkern_DIR``, for ``find_package(genkern)``.

    Returns
    -------
    folder : str
        Inside the installed package.

    See Also
    --------
    get_include : The folder of the C++ headers.

    Examples
    --------
    >>> import genkern as gk
    >>> option = f"-Dgenkern_DIR={gk.get_cmake_dir()}"
    """
    return str(files("genkern") / "share" / "cmake" / "genkern")
