"""The vignette of the R package MiRKAT 1.2.3 (Zhao et al. 2015): smoking and the throat."""

import genkern as gk
from benchmarks.community_data import throat
from benchmarks.reproduce.report import Report
from genkern.divergence import BrayCurtis, UniFrac

PUBLISHED = {
    "normalised UniFrac": 0.005306786,
    "unweighted UniFrac": 0.003801015,
    "Bray-Curtis": 0.002287489,
    "all three": 0.003375785,
}


def run(runs: int = 1) -> Report:
    """Nothing is random, so `runs` changes nothing."""
    counts, about, tree = throat()
    squares = [
        d**2 for d in (UniFrac(tree, "normalized"), UniFrac(tree, "unweighted"), BrayCurtis())
    ]
    covariates = about[["sex", "antibiotics"]]
    result = gk.association_test(squares, counts, about.smoker, covariates, method="analytic")
    found = zip(PUBLISHED.items(), [*result.pvalues, result.pvalue], strict=True)
    lines = [f"| {name} | {ours:.7f} | {theirs:.7f} |" for (name, theirs), ours in found]
    return Report(
        "\n".join(["| distance | our p-value | published |", "|---|--:|--:|", *lines]), []
    )
