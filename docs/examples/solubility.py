"""
Solubility, with error bars
===========================

From SMILES to predictions and their 90% intervals::

    python solubility.py esol.csv solubility.png

The file is the table of Delaney (2004): 1,128 molecules and their measured solubility in water.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import train_test_split

import genkern as gk

try:
    import pandas as pd
    from matplotlib.figure import Figure
    from rdkit import Chem
except ImportError:
    sys.exit("this example needs more; run pip install pandas matplotlib rdkit")


def main(path: Path, picture: Path) -> tuple[float, float]:
    table = pd.read_csv(path)
    molecules = [Chem.MolFromSmiles(smiles.strip()) for smiles in table["smiles"]]
    solubility = table["measured log solubility in mols per litre"].to_numpy()
    known, new, y, measured = train_test_split(molecules, solubility, test_size=0.2, random_state=0)

    model = gk.KernelRegressor(gk.WeisfeilerLehmanKernel()).fit(known, y)
    mean, std = model.predict(new, return_std=True)
    reach = 1.645 * std  # on either side, for 90%
    error = float(np.sqrt(np.mean((mean - measured) ** 2)))
    covered = float(np.mean(abs(mean - measured) < reach))
    print(f"root mean squared error {error:.3f}; {covered:.0%} of {len(new)} intervals hold")

    figure = Figure(figsize=(5.5, 5), layout="constrained")
    ax = figure.subplots()
    ax.errorbar(measured, mean, reach, fmt="o", markersize=3, elinewidth=0.6, ecolor="0.75")
    ax.axline((0, 0), slope=1, color="black", linewidth=0.8)
    ax.set(xlabel="measured log solubility (mol/L)", ylabel="predicted, with a 90% interval")
    figure.savefig(picture, dpi=100)
    return error, covered


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
