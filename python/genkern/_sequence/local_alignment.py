"""The local alignment kernel."""

from typing import Any

from genkern._base import Call, Guarantee, Kernel, Traits, Values, checks
from genkern._base.prepared import OnPrepared, Prepared, base_quantity
from genkern._input.alphabet import symbols_of
from genkern._input.samples import Samples
from genkern._runtime.callers import warn
from genkern._runtime.native import core
from genkern._sequence.substitution import read_letters, read_substitution
from genkern.algebra._normalized import cosines, log_normalized


class LocalAlignmentKernel(OnPrepared, Kernel):
    """Compares two strings by all the ways to align a part of one with a part of the other.

    Let K be the sum of ``exp(beta * score)`` over all those alignments, the empty one included
    (Saigo, Vert, Ueda and Akutsu 2004). Smith-Waterman keeps the best alignment only, and so misses
    relatives that have many fair ones. Values stay finite for any length and any scores.

    Parameters
    ----------
    substitution : str, Biopython matrix, DataFrame, mapping or array, default="BLOSUM62"
        The symmetric scores of pairs of letters. Any other name is loaded from Biopython. A mapping
        has pairs of letters as its keys, and a plain array needs `alphabet`. Case is ignored,
        unless the table has both.
    gap_open : float, default=11
        The cost of a gap's first letter.
    gap_extend : float, default=1
        The cost of each further one.
    beta : float, default=0.5
        As it grows, the best alignment outweighs the others, and ``log(K) / beta`` tends to the
        Smith-Waterman score. The default suits scores in half bits, as those of BLOSUM62 are.
    form : {"log", "sum"}, default="log"
        "log" is ``log(K) / beta``. It classifies best, but is not positive definite, which
        `KernelClassifier` repairs by itself. "sum" is K, which is positive definite if
        ``exp(beta * substitution)`` is, as with the defaults; but its diagonal swamps the rest.
    alphabet : "dna", "rna", "protein", or a string or list of letters, optional
        By default the table's letters, and "protein" for "BLOSUM62". In a named alphabet, an
        ambiguity code has the mean score of its letters.
    handle_unknown : {"error", "ignore"}, default="error"
        "ignore" treats a symbol outside the alphabet as any letter.
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``. In the logarithmic form an empty string gives 0.

    See Also
    --------
    KmerKernel : Far faster, and the first choice for DNA.
    GlobalAlignmentKernel : Aligns whole series of numbers.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.LocalAlignmentKernel()(["HEAGAWGHEE"], ["heagawghee", "PAWHEAE", "KLMV"]).round(2)
    array([[1.  , 0.4 , 0.19]])
    """

    _after_base = ("form", "normalize")

    def __init__(
        self,
        substitution: Any = "BLOSUM62",
        gap_open: float = 11,
        gap_extend: float = 1,
        beta: float = 0.5,
        form: str = "log",
        *,
        alphabet: Any = None,
        handle_unknown: str = "error",
        normalize: bool = True,
    ) -> None:
        self.substitution = substitution
        self.gap_open = gap_open
        self.gap_extend = gap_extend
        self.beta = beta
        self.form = form
        self.alphabet = alphabet
        self.handle_unknown = handle_unknown
        self.normalize = normalize

    def _is_sum(self) -> bool:
        return checks.option("form", self.form, ("log", "sum")) == "sum"

    def _guarantee(self) -> Guarantee:
        checks.real("gap_open", self.gap_open, low=0)
        checks.real("gap_extend", self.gap_extend, low=0)
        checks.flag("normalize", self.normalize)
        alphabet, scores = read_substitution(self.substitution, self.alphabet)
        beta = checks.positive("beta", self.beta)
        return core.local_alignment_guarantee(scores, alphabet.ambiguous, beta, self._is_sum())

    def _traits(self) -> Traits:
        return super()._traits().mapped(logs=self._is_sum())

    def _pairs(self, call: Call) -> Values:
        if self._is_sum():
            return self._log_pairs(call).exp()
        logs = self._log_sums
        return cosines(self, logs, call) if self.normalize else logs(call) * (1 / self.beta)

    def _log_pairs(self, call: Call) -> Values:
        if not self._is_sum():
            return super()._log_pairs(call)
        logs = self._log_sums
        return log_normalized(self, logs, call) if self.normalize else logs(call)

    def _log_sums(self, call: Call) -> Values:
        return base_quantity(self._replace(form="log"), call)(call)

    def _prepare(self, samples: Samples, call: Call, context: None) -> Prepared:
        alphabet = read_substitution(self.substitution, self.alphabet)[0]
        if self.alphabet is None or len(alphabet.letters) == 4:
            warn_of_nucleotides(samples, read_letters(self.substitution))
        return Prepared(alphabet.read(samples, self.handle_unknown).native)

    def _pair_up(self, x: Any, y: Any, call: Call, context: None) -> core.Pairs:
        scores = read_substitution(self.substitution, self.alphabet)[1]
        costs = self.gap_open, self.gap_extend, self.beta
        return core.log_local_alignment(x, y, call.native(), scores, *costs)


def warn_of_nucleotides(samples: Samples, letters: list[Any]) -> None:
    """A, C, G and T are amino acids too, so a table for proteins would take DNA in silence."""
    seen = {str(symbol).upper() for symbol in symbols_of(samples)}
    is_dna = len(seen) >= 4 and seen <= set("ACGTUN") and "F" in letters
    if is_dna and sum(map(len, samples.items())) >= 30:
        warn(
            f"{samples.name} looks like DNA or RNA, but substitution is a table for proteins; pass "
            "one for nucleotides, such as 'NUC.4.4', or alphabet='protein' if they are proteins"
        )
