"""The k-mer kernels."""

from collections.abc import Hashable, Sequence
from typing import Any

from genkern._base import Call, Guarantee, Kernel, Values, checks
from genkern._base.definiteness import POSITIVE_VALUED
from genkern._base.pairwise import unlearnt
from genkern._base.prepared import OnPrepared, Prepared, base_quantity
from genkern._input.alphabet import Alphabet, learn_alphabet, symbols_of
from genkern._input.samples import Samples
from genkern._runtime.callers import warn
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.algebra._normalized import cosines

LONGEST_WORD = 127
FEWER_FEATURES = "lower length, gaps or mismatches, or pass fewer strings at a time"


class OnWords:
    """The parameters that `KmerKernel` and `KmerCounts` share."""

    length: int
    mismatches: int
    gaps: int
    alphabet: Any
    both_strands: bool
    handle_unknown: str

    def _check_words(self) -> None:
        length = checks.integer("length", self.length, low=1, high=LONGEST_WORD)
        changes = [
            checks.integer(name, getattr(self, name), low=0, high=length - 1)
            for name in ("mismatches", "gaps")
        ]
        if all(changes):
            raise ValueError(
                "give mismatches or gaps, and leave the other at 0; add two kernels to have both"
            )
        checks.option("handle_unknown", self.handle_unknown, ("error", "ignore"))
        if checks.flag("both_strands", self.both_strands):
            letters = Alphabet.of(self._stated_alphabet()).letters
            if tuple(str(letter).upper() for letter in letters) not in map(tuple, ("ACGT", "ACGU")):
                raise ValueError(
                    f"both_strands needs alphabet='dna' or 'rna', got {self.alphabet!r:.60}"
                )

    def _stated_alphabet(self) -> Any:
        return "dna" if self.alphabet is None and self.both_strands else self.alphabet

    def _words(self, samples: Samples, alphabet: Alphabet, handle_unknown: str) -> core.Kmers:
        strings, name = alphabet.read(samples, handle_unknown), samples.name
        texts = [symbol for symbol in symbols_of(samples) if isinstance(symbol, str)]
        longest = max(texts, key=len, default="")
        if strings.lengths.max(initial=0) < self.length < len(longest):
            warn(
                f"no sample of {name} has {self.length} symbols, since each string in it, such as "
                f"{longest!r:.30}, is one token; pass a flat list of strings"
            )
        elif (
            len(longest) > self.length
            and len(texts) > max(10, len(strings.values) / 2)
            and all(text.isalpha() and text.isupper() for text in texts)
        ):
            warn(
                f"each string in a sample of {name}, such as {longest!r:.30}, is one token, and "
                "few recur; for sets of strings, use MeanEmbeddingKernel(kernel)"
            )
        elif (strings.values == alphabet.any_letter).sum() > max(2, len(strings.values) / 2):
            warn(
                f"most symbols of {name} are not in the alphabet {alphabet}, so its "
                "words are left out; check their case and type"
            )
        changes = self.mismatches, self.gaps
        return core.kmers(strings.native, self.length, *changes, self.both_strands)


def warn_of_biology(symbols: Sequence[Hashable]) -> None:
    """For strings that come without an alphabet, and so are read letter for letter."""
    others = set(symbols) - set("-*.\r\n")
    letters = {s for s in others if isinstance(s, str) and len(s) == 1 and s.isalpha()}
    upper = {letter.upper() for letter in letters}
    if letters != others or len(upper) < 4:
        return
    nucleotides = set("ACG") <= upper <= set("ACGTUNRYSWKMBDHV")
    if len(upper) < len(letters):
        problem = "letters in both cases, which count as different"
    elif nucleotides and "N" in upper:
        problem = "N, which counts as a letter of its own"
    elif nucleotides and upper >= set("TU"):
        problem = "both T and U, which count as different"
    else:
        return
    warn(
        f"the strings have {problem}; pass alphabet='dna', 'rna' or 'protein' to read them as "
        "such, or list the letters in alphabet to keep this reading"
    )


class KmerKernel(OnWords, OnPrepared, Kernel):
    """Compares two strings by the words of one length, or k-mers, that they share.

    By default two words must be equal, which is the spectrum kernel (Leslie, Eskin and Noble 2002).
    `mismatches` or `gaps` let similar words count too. Every form is exact and positive definite. A
    string that is shorter than a word has no words, and gives 0 against every string.

    Parameters
    ----------
    length : int
        The letters in a word, from 1 to 127.
    mismatches : int, default=0
        Each word also counts for all those that differ from it in at most so many places (Leslie et
        al. 2004). Proteins do well with ``length=5, mismatches=1``.
    gaps : int, default=0
        Words are compared with so many of their places ignored, in every possible way (Ghandi et
        al. 2014). Binding sites in DNA do well with ``length=10, gaps=4``. It excludes
        `mismatches`.
    alphabet : "dna", "rna", "protein", or a string or list of letters, optional
        The named ones ignore case, and leave out every word that holds an ambiguity code, such as N
        in DNA or X in a protein. By default each distinct character or token is a letter. Values
        with `mismatches` depend on the number of letters, so an estimator then learns them in
        `fit`.
    both_strands : bool, default=False
        A word also matches its reverse complement. The alphabet is then "dna" by default.
    handle_unknown : {"error", "ignore"}, default="error"
        "ignore" leaves out the words that hold a symbol outside the alphabet.
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``, so that long strings do not dominate.

    See Also
    --------
    KmerCounts : The features of this kernel, for linear models.
    LocalAlignmentKernel : Slower, and better for distantly related proteins.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.KmerKernel(2, normalize=False)(["banana"], ["ananas", "nab", "a"])
    array([[8., 2., 0.]])
    >>> gk.KmerKernel(4, gaps=1, both_strands=True)(["GATTACA"], ["tgtaatc", "GATCACA"]).round(2)
    array([[1.  , 0.28]])
    """

    _after_base = ("normalize",)

    def __init__(
        self,
        length: int,
        mismatches: int = 0,
        gaps: int = 0,
        alphabet: Any = None,
        both_strands: bool = False,
        *,
        handle_unknown: str = "error",
        normalize: bool = True,
    ) -> None:
        self.length = length
        self.mismatches = mismatches
        self.gaps = gaps
        self.alphabet = alphabet
        self.both_strands = both_strands
        self.handle_unknown = handle_unknown
        self.normalize = normalize

    def _guarantee(self) -> Guarantee:
        self._check_words()
        checks.flag("normalize", self.normalize)
        return POSITIVE_VALUED

    def _fitted(self, call: Call, y: Any) -> "KmerKernel":
        if not self.mismatches or self._stated_alphabet() is not None:
            return self._replace()
        warn_of_biology(letters := learn_alphabet(call.x))
        return self._replace(alphabet=letters)

    def _pairs(self, call: Call) -> Values:
        def raw(part: Call) -> Values:
            return base_quantity(self, part)(part)  # a norm needs the string's own letters

        if self._stated_alphabet() is None and not self.mismatches:
            warn_of_biology([*symbols_of(call.x), *symbols_of(call.y)])
        return cosines(self, raw, call).clamp(high=1) if self.normalize else raw(call)

    def _context(self, call: Call) -> tuple[tuple[Hashable, ...], bool] | None:
        """The letters of Y, and whether X has others. Those match nothing, so they may be one."""
        ours, theirs = symbols_of(call.x), symbols_of(call.y)
        if self._stated_alphabet() is not None:
            return None
        if self.mismatches:
            raise unlearnt("with mismatches, alphabet=None", "give an alphabet")
        if ours and theirs and isinstance(ours[0], str) != isinstance(theirs[0], str):
            raise ValueError(
                f"{call.x.name} has symbols such as {ours[0]!r} and {call.y.name} such as "
                f"{theirs[0]!r}; write both alike, or give the alphabet that the numbers count in"
            )
        return tuple(theirs), not (theirs and set(ours) <= set(theirs))

    def _prepare(self, samples: Samples, call: Call, context: Any) -> Prepared:
        if context is None:
            alphabet = Alphabet.of(self._stated_alphabet())
        else:
            letters, has_others = context
            alphabet = Alphabet.literal(letters, symbols_of(samples) if has_others else None)
        return Prepared(self._words(samples, alphabet, self.handle_unknown))

    def _pair_up(self, x: core.Kmers, y: core.Kmers, call: Call, context: Any) -> core.Pairs:
        if by_features := core.prefers_features(x, y, call.native()):
            n_bytes = 32 * x.nonzeros * (x is not y) + 64 * y.nonzeros
            require_memory(n_bytes, "counting the words", FEWER_FEATURES)
        return core.kmer_products(x, y, call.native(), by_features)
