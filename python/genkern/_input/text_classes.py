"""Notices a column of text whose distinct values are probably not the classes that were meant."""

import re

from genkern._runtime.callers import warn

_QUANTITIES = {
    "numbers": (re.compile(r"\s*[-+]?\d*[.,]?\d+\.?([eE][-+]?\d+)?\s*"), "to float"),
    "dates": (re.compile(r"(\d{4}([-/]\d\d?){2}|(\d\d?[-/.]){2}\d{2,4})([ T].*)?"), "to dates"),
}
# The longer ones are the sequence archives' terms for a missing value.
_PLACEHOLDERS = {
    *("na", "n/a", "nan", "<na>", "null", "?", "missing"),
    *("not applicable", "not collected", "not provided", "restricted access"),
}
_OR_ACCEPT = "or make the column a categorical if these classes are meant"


def warn_of_doubtful_classes(
    distinct: list[str], size: int, name: str, *, may_be_quantity: bool
) -> None:
    if may_be_quantity and len(distinct) > 5:
        for what, (pattern, conversion) in _QUANTITIES.items():
            others = [text for text in distinct if not pattern.fullmatch(text)]
            # A few values that are all numbers more likely name batches.
            if len(others) <= len(distinct) / 5 and (others or len(distinct) > min(20, size / 4)):
                beside = f", beside {others[0]!r:.40}" if others else ""
                warn(
                    f"{name} holds {what} as text{beside}, and is read as {len(distinct)} classes; "
                    f"convert it {conversion} if it is a quantity, or to a categorical if not"
                )
                return
    spellings: dict[str, str] = {}
    for text in distinct:
        plain = text.strip().casefold()
        if plain in _PLACEHOLDERS:
            warn(f"{name} has {text!r}, which is read as a class; drop those samples, {_OR_ACCEPT}")
            return
        if (first := spellings.setdefault(plain, text)) != text:
            warn(
                f"{name} has {first!r:.40} and {text!r:.40}, which are read as two classes; "
                f"spell them alike, {_OR_ACCEPT}"
            )
            return
