"""A hidden Markov model that emits frames of real numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import kmeans_plusplus

from genkern._base import checks
from genkern._input.containers import is_frame
from genkern._input.ragged import Ragged, check_not_one_recording, read_frames, read_series
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._runtime.native import core
from genkern.models._base import Matrix, parameter
from genkern.models._hmm import HiddenMarkovModel


class GaussianHMM(HiddenMarkovModel):
    """A hidden Markov model over arrays with a row for each frame.

    X is a list of recordings, so one recording is ``[recording]``. An array of three dimensions is
    read as (recordings, frames, channels), and one of two as (recordings, frames) with one channel.

    Parameters
    ----------
    n_states : int, default=2
    covariance_type : {"diag", "full"}, default="diag"
    variance_floor : float, default=1e-3
        The least variance of a state, as a share of the training data's in each dimension.
    topology : {"ergodic", "left-to-right", "positional"} or matrix, default="ergodic"
        Which transitions are allowed, as in `CategoricalHMM`.
    pseudocount : float, default=0.1
        Added to the expected count of every allowed start and transition.
    max_iter : int, default=200
        The most steps of Baum-Welch from any one start.
    tol : float, default=1e-4
        It stops once the gain in log-likelihood for each frame has been below this for three steps.
        hmmlearn's `tol` is the total gain instead.
    n_init : int, default=1
        The number of restarts, of which the best is kept.
    warm_start : bool, default=False
        Whether `fit` continues from the present parameters.
    random_state : int, RandomState or None, default=0
        Seeds the starts.
    missing : {"error", "skip"}, default="error"
        With "skip", NaN is a value that was not seen, and is summed out. It may fill a frame or
        only some of its channels. Time still passes in a frame that is missing.

    Attributes
    ----------
    start_ : ndarray of shape (n_states,)
    transition_ : ndarray of shape (n_states, n_states)
    means_ : ndarray of shape (n_states, d)
    variances_ : ndarray of shape (n_states, d), or (n_states, d, d) if full
    convergence_ : ConvergenceReport

    See Also
    --------
    genkern.models.CategoricalHMM : For sequences of symbols.
    genkern.models.VectorAutoregression : For series that depend linearly on their past.

    Examples
    --------
    >>> import genkern as gk
    >>> recording = [[0.0], [0.1], [0.2], [5.0], [5.1], [5.2]]
    >>> gk.models.GaussianHMM(2, topology="left-to-right").fit([recording]).means_.round(1)
    array([[0.1],
           [5.1]])
    """

    def __init__(
        self,
        n_states: int = 2,
        covariance_type: str = "diag",
        *,
        variance_floor: float = 1e-3,
        topology: Any = "ergodic",
        pseudocount: float = 0.1,
        max_iter: int = 200,
        tol: float = 1e-4,
        n_init: int = 1,
        warm_start: bool = False,
        random_state: Any = 0,
        missing: str = "error",
    ) -> None:
        self.n_states = n_states
        self.covariance_type = covariance_type
        self.variance_floor = variance_floor
        self.topology = topology
        self.pseudocount = pseudocount
        self.max_iter = max_iter
        self.tol = tol
        self.n_init = n_init
        self.warm_start = warm_start
        self.random_state = random_state
        self.missing = missing

    @classmethod
    def from_parameters(
        cls, start: Any, transition: Any, means: Any, variances: Any, **options: Any
    ) -> "GaussianHMM":
        """A fitted model, whose `fit` continues from these parameters and keeps their zeros.

        `variances` has the shape of `means`, or a covariance matrix for each state. With one
        dimension both may be flat. `options` go to the constructor.
        """
        emissions = component_parameters(means, variances)
        model = cls(covariance_type="full" if emissions[1].ndim == 3 else "diag", **options)
        model.means_, model.variances_ = emissions
        model._take_labels(**component_labels(means, variances))
        return model._with_parameters(start, transition, emissions)

    def _read(self, samples: Samples) -> Ragged:
        check_not_one_recording(samples, self.means_.shape[1])
        self._check_columns(samples.columns)
        return self._series(samples, self.means_.shape[1])

    def _read_for_training(self, samples: Samples) -> Ragged:
        check_not_one_recording(samples)
        self._column_names = samples.columns
        data = self._series(samples, None)
        if len(data.values) and (unseen := np.isnan(data.values).all(axis=0)).any():
            raise ValueError(f"channel {unseen.argmax()} of X has no values; drop it, or give some")
        return data

    def _series(self, samples: Samples, channels: int | None) -> Ragged:
        missing = core.Missing.skip if self._skips() else core.Missing.error
        try:
            return read_series(samples, channels, missing)
        except ValueError as error:
            if "nan at row" not in str(error):
                raise
            raise ValueError(f"{error}, or set missing='skip' to sum NaN out") from None

    def _is_seen(self, data: Ragged) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(data.values).all(axis=1))

    def _is_full(self) -> bool:
        return checks.option("covariance_type", self.covariance_type, ("diag", "full")) == "full"

    def _variance_floors(self, data: Ragged) -> list[float]:
        share = checks.positive("variance_floor", self.variance_floor)
        return list(share * column_variances(data.values))

    def _initial_emissions(self, data: Ragged, rng: np.random.RandomState) -> list[Matrix]:
        frames, n = data.values, self.n_states
        centre, variances = _by_column(np.median, frames), column_variances(frames)
        frames = np.where(np.isnan(frames), centre, frames)
        if (states := self._initial_states(data)) is not None:
            means = np.array(
                [frames[states == s].mean(axis=0) if s in states else centre for s in range(n)]
            )
            means += 0.01 * np.sqrt(variances) * rng.standard_normal(means.shape)
        elif len(frames) < n:
            means = frames[np.arange(n) % len(frames)]
        else:
            standard = (frames - centre) / np.sqrt(variances)
            means = frames[kmeans_plusplus(standard, n, random_state=rng)[1]]
        return [means, np.array([np.diag(variances) if self._is_full() else variances] * n)]

    def _join(self, parts: list[Matrix]) -> Ragged:
        return read_frames(Samples(parts), None, core.Missing.skip)

    def _emissions(self) -> list[Matrix]:
        return [self.means_, self.variances_]

    def _keep_emissions(self, emissions: list[Matrix]) -> None:
        means, variances = emissions
        self.means_: Matrix = means
        self.variances_: Matrix = (
            variances.reshape(*means.shape, -1) if self._is_full() else variances
        )

    def _build(self, start: Matrix, transition: Matrix, emissions: list[Matrix]) -> core.Hmm:
        means, variances = emissions
        if self._is_full() != (variances.ndim == 3):
            raise ValueError("covariance_type has changed since fit; fit again without warm_start")
        rows = variances.reshape(len(variances), -1)
        return core.gaussian_hmm(start[None], transition, means, rows, variances.ndim == 3)

    def _as_sequences(self, parts: list[Matrix]) -> list[Any]:
        return parts


def _by_column(statistic: Callable[[Matrix], Any], points: Matrix) -> Matrix:
    """Of the values that are not NaN. An excerpt may have none in a column, which counts as 0."""
    columns = (column[~np.isnan(column)] for column in points.T)
    return np.array([statistic(seen if len(seen) else np.zeros(1)) for seen in columns])


def column_variances(points: Matrix) -> Matrix:
    """Far outliers are pulled in first. 1 for a constant column, which has no scale of its own."""
    if np.isnan(points).any():
        return _by_column(lambda seen: column_variances(seen[:, None])[0], points)
    low, high = np.percentile(points, [5, 95], axis=0)
    reach = np.where(high > low, 2 * (high - low), np.inf)
    variances: Matrix = (np.clip(points, low - reach, high + reach) - low).var(axis=0)
    return np.where(variances > 0, variances, 1.0)


def component_labels(means: Any, variances: Any) -> dict[str, Any]:
    """The tables among them. The labels of a flat parameter name components, not columns."""
    given = {"means": means, "variances": variances}
    return {name: value for name, value in given.items() if is_frame(value)}


def component_parameters(means: Any, variances: Any) -> list[Matrix]:
    """Means of shape (k, d), and variances of that shape or of shape (k, d, d)."""
    centres, spreads = as_floats(means, "means"), as_floats(variances, "variances")
    centres = parameter(centres[:, None] if centres.ndim == 1 else centres, "means", 2)
    if spreads.shape == centres.shape[:1]:
        spreads = np.broadcast_to(spreads[:, None], centres.shape)
    if spreads.shape not in (centres.shape, (*centres.shape, centres.shape[1])):
        raise ValueError(
            f"variances has shape {spreads.shape}, but must have the shape of means, "
            f"{centres.shape}, or a square matrix for each row of means"
        )
    return [centres, parameter(spreads, "variances", spreads.ndim)]
