"""A classifier that tunes itself."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin

from genkern._base import Divergence, Kernel, checks
from genkern._estimators.calibration import Calibration
from genkern._estimators.self_tuning import SelfTuning
from genkern._estimators.training_set import Labelled
from genkern._estimators.tuning import Trial
from genkern._input.targets import categories, labels_for_solvers, per_sample
from genkern._selection.ridge_path import Indices
from genkern._solvers.problem import Loss, Solution
from genkern._spectral.eigen import Matrix


class KernelClassifier(ClassifierMixin, SelfTuning):
    """Classify samples of any type with any kernel, which it tunes by itself.

    It fits kernel ridge regression to each class against the rest. Bandwidths and the penalty are
    those whose exact leave-one-out scores have the least log-loss, and the same scores calibrate
    the probabilities. An indefinite matrix is repaired.

    Parameters
    ----------
    kernel : Kernel or Divergence
        A divergence stands for its `Exponential`, in both directions if it has `symmetric`. Each
        bandwidth is searched, within its bounds if you set them, unless those are "fixed".
    alpha : float, optional
        The ridge penalty, as in ``KernelRidge`` and for the kernel as it is given. By default it is
        tuned.
    class_weight : "balanced" or dict, optional
        Multiplies each sample's weight by that of its class. "balanced" gives all classes the same
        total, and so aims at balanced accuracy; the probabilities then assume equal classes.
    solver : {"auto", "direct", "cg", "nystroem"}, default="auto"
        "auto" takes the first that suits. "direct" holds two matrices, for up to 20,000 samples if
        those fit in half the free memory. "cg" is exact by conjugate gradients, for up to 100,000.
        "nystroem" is approximate, and reads the samples once.
    n_landmarks : int, default=1000
        For "nystroem".
    tol : float, default=1e-3
        For "cg": the residual of the linear system, relative to the targets less their mean.
    max_iter : int, default=200
        For "cg": the most products with the matrix.
    random_state : int, RandomState or None, default=0
        Draws the landmarks, and the 1,000 to 2,000 samples that tune a larger set's kernel.

    Attributes
    ----------
    best_params_ : dict
        What was chosen, by the names that `set_params` takes. For a divergence, the names are
        those of its `Exponential`.
    best_score_ : float
        The weighted accuracy of predictions for held-out training samples. Since they
        also chose the settings, it is slightly optimistic.
    kernel_ : Kernel
        A copy with nothing left open, at the chosen settings.
    alpha_ : float
        The penalty.
    solver_ : {"direct", "cg", "nystroem"}
    repair_ : {"clip", "flip"} or None
        Whether negative eigenvalues were set to 0 or to their magnitudes, if any were found.
    exact_ : bool
        False for "nystroem".
    n_iter_, residual_ : int and float
        The products and the residual of "cg"; otherwise 1 and 0.
    X_fit_ : samples
        Those that a prediction compares with: the training samples, or the landmarks.
    classes_ : ndarray of shape (n_classes,)
        Those that have a sample of positive weight.

    See Also
    --------
    KernelRegressor : The same for quantities.
    compare_kernels : Scores several kernels by nested cross-validation.
    GramTransformer : Carries a kernel into any other estimator.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [[9, i] for i in range(6)] + [[i, 9] for i in range(6)]
    >>> model = gk.KernelClassifier(gk.JensenShannonKernel()).fit(X, list("aaaaaabbbbbb"))
    >>> model.predict([[7, 1], [2, 30]]).tolist(), sorted(model.best_params_)
    (['a', 'b'], ['alpha', 'kernel__t'])
    """

    _caution = 1.0

    def __init__(
        self,
        kernel: Kernel | Divergence,
        *,
        alpha: float | None = None,
        class_weight: Any = None,
        solver: str = "auto",
        n_landmarks: int = 1000,
        tol: float = 1e-3,
        max_iter: int = 200,
        random_state: Any = 0,
    ) -> None:
        self.kernel = kernel
        self.alpha = alpha
        self.class_weight = class_weight
        self.solver = solver
        self.n_landmarks = n_landmarks
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
    ) -> "KernelClassifier":
        """Learn what the kernel left open, tune it, and fit all the samples.

        Parameters
        ----------
        X : samples, or a Dask collection of them
        y : array of shape (n_samples,)
            A class with one sample, or in one group, is learnt but has no say in the tuning.
        sample_weight : array of shape (n_samples,), optional
            A weight of 2 counts a sample twice, and one of 0 leaves it out. During tuning a
            sample is held out with all its weight.
        groups : labels, optional
            Samples of one group, such as one patient's, are held out together during tuning.
        """
        self._fit(X, y, sample_weight, groups)
        return self

    def _read_target(self, y: Any, weights: Matrix) -> tuple[NDArray[Any], Matrix, Any]:
        labels = per_sample(y, len(weights))
        if labels.dtype.kind == "f" and categories(y) is None and (labels % 1).any():
            raise ValueError(
                "Unknown label type: y is continuous, with numbers that are not whole; use "
                "KernelRegressor for quantities, or pass classes as strings or as a categorical"
            )
        named, codes = np.unique(labels, return_inverse=True)
        totals = np.bincount(codes, weights).astype(float)
        weights = np.multiply(weights, self._class_weights(named, totals)[codes])
        present = np.bincount(codes, weights) > 0
        self.classes_ = named[present]
        if len(self.classes_) < 2:
            raise ValueError(
                f"y has {len(self.classes_)} class among the samples of positive weight; "
                "at least two are needed"
            )
        return np.maximum(np.cumsum(present) - 1, 0)[codes], weights, labels_for_solvers(labels)

    def _class_weights(self, classes: NDArray[Any], totals: Matrix) -> Matrix:
        given = self.class_weight
        if given is None:
            return np.ones(len(classes))
        if not isinstance(given, Mapping):
            checks.option("class_weight, unless it is a dict,", given, ["balanced"])
            return np.asarray(totals[totals > 0].mean() / np.where(totals > 0, totals, 1))
        named = classes.tolist()
        # A fold may lack a class, so spare keys are refused only beside a class that has none.
        if (spare := set(given) - set(named)) and set(named) - set(given):
            raise ValueError(f"class_weight names {min(spare, key=repr)!r}, which is no class of y")
        return np.array(
            [checks.real(f"class_weight[{c!r}]", given.get(c, 1), low=0) for c in named]
        )

    def _strata(self, y: NDArray[Any]) -> Indices:
        return y

    def _columns(self, y: NDArray[Any]) -> Matrix:
        """Of two classes, the first is 1 less the second."""
        count = len(self.classes_)
        return np.asarray(y[:, None] == np.arange(count == 2, count), np.float64)

    def _of_each_class(self, scores: Matrix) -> Matrix:
        return np.hstack([1 - scores, scores]) if len(self.classes_) == 2 else scores

    def _calibration(self, labelled: Labelled) -> Calibration:
        return Calibration(labelled.y, len(self.classes_), labelled.weights, labelled.groups)

    def _loss_on(self, labelled: Labelled) -> Loss:
        calibration = self._calibration(labelled)
        return lambda held_out: calibration.loss(self._of_each_class(held_out))

    def _finish(self, solution: Solution, probed: Labelled, trial: Trial, tuned: Indices) -> None:
        held_out = self._of_each_class(solution.held_out)
        self._scale, self._offsets = self._calibration(probed).fit(held_out)
        right = (self._scale * held_out + self._offsets).argmax(axis=1) == probed.y
        self.best_score_ = float(np.average(right, weights=probed.weights))

    def _logits(self, X: Any) -> Matrix:
        scores = self._of_each_class(self._over(X, "_scores"))
        return np.asarray(self._scale * scores + self._offsets)

    def decision_function(self, X: Any) -> Matrix:
        """A score for each class, whose softmax is `predict_proba`.

        For two classes it is one number a sample: the log-odds of ``classes_[1]``.
        """
        logits = self._logits(X)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: Any) -> Matrix:
        """The probability of each class, in the order of `classes_`."""
        return np.asarray(softmax(self._logits(X), axis=1))

    def predict_log_proba(self, X: Any) -> Matrix:
        """The logarithms of `predict_proba`, which stay finite."""
        return np.asarray(log_softmax(self._logits(X), axis=1))

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each sample."""
        best = self._logits(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
