"""Tests a claim of definiteness on a sample."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from genkern._base import Divergence, Kernel, checks
from genkern._base.definiteness import Definiteness
from genkern._base.kernel import prefers_logs
from genkern._input.matrices import symmetric_matrix
from genkern._input.tables import FloatArray, as_table
from genkern._spectral.eigen import EIGH_COPIES, Matrix, centered_spectrum, spectrum

_CLAIMS = {
    "positive": ("positive definite", "K", "smallest"),
    "conditionally_positive": ("conditionally positive definite", "K", "smallest centred"),
    "negative": ("negative definite", "D", "largest centred"),
    "infinitely_divisible": ("infinitely divisible", "log(K)", "smallest centred"),
}


@dataclass(frozen=True, eq=False)
class DefinitenessReport:
    """The result of `check_definiteness`; true if the sample does not refute the claim.

    Attributes
    ----------
    kind : Definiteness
    holds : bool
    eigenvalue : float
        The one least favourable to the claim.
    tolerance : float
        What rounding can explain.
    witness : ndarray of shape (n_samples,)
        A unit vector ``c`` with ``c @ M @ c == eigenvalue``, where ``M`` is the matrix, or its
        logarithm for infinite divisibility. Except for "positive", a refuting one sums to 0.

    See Also
    --------
    check_definiteness : Tests a claim of definiteness on samples.

    Examples
    --------
    >>> import genkern as gk
    >>> report = gk.check_definiteness([[1, 2], [2, 1]])
    >>> report.holds, round(report.eigenvalue, 6)
    (False, -1.0)
    """

    kind: Definiteness
    holds: bool
    eigenvalue: float
    tolerance: float
    witness: Matrix = field(repr=False)

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        claim, matrix, which = _CLAIMS[self.kind.value]
        figures = (
            f"on {len(self.witness)} samples the {which} eigenvalue of {matrix} is "
            f"{self.eigenvalue:.6g} (tolerance {self.tolerance:.2g})"
        )
        if self.holds:
            return f"Consistent with being {claim}: {figures}. A sample cannot prove it."
        heaviest = np.argsort(-np.abs(self.witness), kind="stable")[:5]
        weights = ", ".join(f"c[{i}] = {self.witness[i]:.3g}" for i in heaviest)
        return f"Not {claim}: {figures}. The witness c has the largest weights {weights}."


def check_definiteness(
    function: Any, X: Any = None, *, kind: Definiteness | str | None = None
) -> DefinitenessReport:
    """Look for an eigenvalue that refutes a claim of definiteness, in O(n^3) time.

    Parameters
    ----------
    function : kernel, divergence or symmetric matrix
    X : samples
        Given with a kernel or a divergence, and not with a matrix.
    kind : {"positive", "negative", "infinitely_divisible", "conditionally_positive"}, optional
        Or a `Definiteness`. The default is "negative" for a divergence, else "positive".

    Returns
    -------
    report : DefinitenessReport
        True unless the samples refute the claim.

    See Also
    --------
    DefinitenessReport : What `check_definiteness` returns.
    SpectralTransform : Repairs a matrix that is not positive definite.
    plot.spectrum : Draws the eigenvalues.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]]
    >>> report = gk.check_definiteness(gk.HeatKernel(t=20), X)
    >>> report.holds, round(report.eigenvalue, 4)
    (False, -0.0012)
    """
    if kind is None:
        kind = "negative" if isinstance(function, Divergence) else "positive"
    claim = checks.option("kind", kind.value if isinstance(kind, Definiteness) else kind, _CLAIMS)
    values = _matrix(function, X, logs=claim == "infinitely_divisible")
    matrix = symmetric_matrix(values, "the matrix", copies=EIGH_COPIES)
    sign = -1 if claim == "negative" else 1
    if claim == "positive":
        found = spectrum(matrix, values.dtype)
    else:
        # A relative error in K is an absolute one in its logarithm.
        floor = len(matrix) if claim == "infinitely_divisible" else 0
        found = centered_spectrum(sign * matrix, values.dtype, floor)
    least = float(found.values[-1])
    witness = found.vectors[:, -1].copy()
    holds = least >= -found.tolerance
    return DefinitenessReport(Definiteness(claim), holds, sign * least, found.tolerance, witness)


def _matrix(function: Any, X: Any, *, logs: bool) -> FloatArray:
    if callable(function) == (X is None):
        raise TypeError("give a kernel or a divergence with samples X, or a matrix alone")
    if logs and isinstance(function, Kernel) and prefers_logs(function):
        values = function.log(X)
        refused = np.isneginf(values)
    else:
        values = as_table(function if X is None else function(X), "the matrix").dense()
        if not logs:
            return values
        refused = values <= 0
        values = np.log(np.where(refused, 1, values))
    if refused.any():
        i, j = np.argwhere(refused)[0]
        raise ValueError(
            f"entry ({i}, {j}) is not positive, as infinite divisibility requires; "
            "check kind='positive' instead"
        )
    return values
