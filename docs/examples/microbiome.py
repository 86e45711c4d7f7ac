"""
Smoking and the microbes of the throat
======================================

A whole community study: a tree, distances, a plot, an adjusted test and a classifier::

    python microbiome.py throat microbiome.png

The folder holds counts.tsv, samples.tsv and tree.nwk: 60 throat samples of Charlson et al. (2010).
"""

import sys
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import genkern as gk
from genkern.divergence import Aitchison, BrayCurtis, Divergence, UniFrac

try:
    import pandas as pd
    from matplotlib.figure import Figure
    from skbio import TreeNode
except ImportError:
    sys.exit("this example needs more; run pip install pandas matplotlib scikit-bio")


def squared_distances(tree: TreeNode) -> dict[str, Divergence]:
    """Tests and plots take squared distances, and Aitchison's is one already."""
    return {
        "normalised UniFrac": UniFrac(tree, "normalized") ** 2,
        "unweighted UniFrac": UniFrac(tree, "unweighted") ** 2,
        "Bray-Curtis": BrayCurtis() ** 2,
        "Aitchison": Aitchison(),
    }


def draw(
    distances: dict[str, Divergence], counts: pd.DataFrame, smoker: pd.Series, path: Path
) -> None:
    figure = Figure(figsize=(9, 7), layout="constrained")
    habit = smoker.map({0: "non-smoker", 1: "smoker"})
    for ax, (name, distance) in zip(figure.subplots(2, 2).flat, distances.items(), strict=True):
        gk.plot.embedding(distance, counts, habit, ax=ax).set_title(name)
    figure.savefig(path, dpi=90)


def associate(
    distances: dict[str, Divergence], counts: pd.DataFrame, about: pd.DataFrame
) -> gk.AssociationResult:
    covariates = about[["sex", "antibiotics"]]
    result = gk.association_test(distances, counts, about.smoker, covariates, random_state=0)
    print("Does smoking matter, given sex and antibiotics?")
    print(pd.DataFrame({"F": result.statistic, "R2": result.r2, "p": result.pvalues}).round(4))
    print(f"all four together: p = {result.pvalue:.4f}")
    return result


def classify(tree: TreeNode, counts: pd.DataFrame, smoker: pd.Series) -> pd.DataFrame:
    """Each person gave one sample. With repeated visits, split by person."""
    models = {
        "Jensen-Shannon": gk.KernelClassifier(gk.JensenShannonKernel()),
        "normalised UniFrac": gk.KernelClassifier(UniFrac(tree, "normalized")),
        "random forest": make_pipeline(Normalizer("l1"), RandomForestClassifier(random_state=0)),
    }
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=0)
    areas = pd.DataFrame(
        {
            name: cross_val_score(model, counts, smoker, cv=folds, scoring="roc_auc")
            for name, model in models.items()
        }
    )
    print("\nCan the microbes tell who smokes? The area under the ROC curve, over 20 folds:")
    print(areas.agg(["mean", "std"]).T.round(3))
    return areas


def main(folder: Path, picture: Path) -> tuple[gk.AssociationResult, pd.DataFrame]:
    counts = pd.read_csv(folder / "counts.tsv", sep="\t", index_col=0)
    about = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0).loc[counts.index]
    tree = TreeNode.read(str(folder / "tree.nwk"))
    distances = squared_distances(tree)
    draw(distances, counts, about.smoker, picture)
    return associate(distances, counts, about), classify(tree, counts, about.smoker)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
