"""What a protocol returns, and its table. One rule judges wins, ties and losses."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t as student

LEGEND = """\
Errors are in percent: the mean over runs ± the standard deviation of a run or, on a single split,
the error ± its standard error over the test samples. In brackets are ours less the other figure,
± the noise: half of a 95% interval. A difference within the noise is a tie."""


@dataclass(frozen=True)
class Row:
    method: str
    errors: NDArray[np.float64]
    """In percent, for each run, or for each test sample of a single split."""
    paper: float | None = None
    baseline: "Row | None" = None
    """Measured on the same runs or samples."""


@dataclass(frozen=True)
class Report:
    protocol: str
    rows: list[Row]
    single_split: bool = False


def standard_error(values: NDArray[np.float64]) -> float:
    return float(values.std(ddof=1)) / math.sqrt(len(values))


def area_shares(truth: Any, scores: Any) -> NDArray[np.float64]:
    """A value for each sample, with the mean and the standard error of the area under the ROC curve
    (DeLong, DeLong and Clarke-Pearson 1988)."""
    positive, scores = np.asarray(truth, bool), np.asarray(scores)
    wins = (np.sign(np.subtract.outer(scores[positive], scores[~positive])) + 1) / 2
    shares = np.full(len(scores), wins.mean())
    shares[positive] += (wins.mean(axis=1) - wins.mean()) / positive.mean()
    shares[~positive] += (wins.mean(axis=0) - wins.mean()) / (~positive).mean()
    return shares


def verdict(differences: NDArray[np.float64], inflation: float = 1) -> str:
    mean = differences.mean()
    noise = student.ppf(0.975, len(differences) - 1) * standard_error(differences) * inflation
    word = "tie" if abs(mean) <= noise else "win" if mean < 0 else "loss"
    return f"{word} ({mean:+.1f} ± {noise:.1f})"


def markdown(report: Report) -> str:
    if not report.rows:
        return report.protocol
    lines = [
        report.protocol,
        "",
        "| method | our error | paper's | against the paper | against our baseline |",
        "|---|--:|--:|---|---|",
    ]
    for row in report.rows:
        spread = standard_error(row.errors) if report.single_split else row.errors.std(ddof=1)
        cells = [row.method, f"{row.errors.mean():.1f} ± {spread:.1f}", "", "", ""]
        if row.paper is not None:
            # The paper's figure is taken to be as noisy as ours, and independent of it.
            cells[2:4] = f"{row.paper:g}", verdict(row.errors - row.paper, math.sqrt(2))
        if row.baseline is not None:
            cells[4] = verdict(row.errors - row.baseline.errors)
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
