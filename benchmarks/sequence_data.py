"""Real sequences, from the folder that GENKERN_DATA names."""

import csv
import lzma
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from benchmarks.datasets import data_file


def splice() -> tuple[list[str], list[str]]:
    with data_file("splice/splice.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [row["sequence"] for row in rows], [row["label"] for row in rows]


def scop() -> tuple[list[str], list[str]]:
    """Proteins, and their labels of the form class.fold.superfamily.family."""
    with lzma.open(data_file("scop40/scop40.fasta.xz"), "rt") as file:
        lines = file.read().splitlines()
    return lines[1::2], [header.split()[1] for header in lines[::2]]


def japanese_vowels(split: str) -> tuple[list[NDArray[np.float64]], list[int]]:
    table = np.loadtxt(data_file(f"japanese-vowels/{split}.csv"), delimiter=",", skiprows=1)
    utterances = [np.array(list(rows)) for _, rows in groupby(table, key=lambda row: row[0])]
    return [rows[:, 3:] for rows in utterances], [int(rows[0, 1]) for rows in utterances]


def _fasta(text: str) -> tuple[list[str], list[str]]:
    """The sequences, and their headers."""
    records = [record.partition("\n") for record in f"\n{text}".split("\n>")[1:]]
    return ["".join(body.split()) for _, _, body in records], [head for head, _, _ in records]


def ctcf(split: str) -> tuple[list[str], list[int]]:
    """DNA strings, and 1 for each that is bound."""
    strings, headers = _fasta(data_file(f"ctcf/{split}.fasta").read_text())
    return strings, [int(header.strip() == "1") for header in headers]


def scop153() -> tuple[list[str], NDArray[np.int64]]:
    """Proteins, and a row for each task: 1 and 2 mark the positive and the negative training
    samples, and 3 and 4 those to test on."""
    with lzma.open(data_file("scop153/scop153.fasta.xz"), "rt") as file:
        proteins, headers = _fasta(file.read())
    with lzma.open(data_file("scop153/tasks.txt.xz"), "rt") as file:
        roles = {name: marks for name, *marks in map(str.split, list(file)[1:])}
    return proteins, np.array([roles[header.split()[0]] for header in headers], np.int64).T


UCR = (
    "ArrowHead",
    "CBF",
    "ECG200",
    "FacesUCR",
    "GunPoint",
    "ItalyPowerDemand",
    "MedicalImages",
    "SwedishLeaf",
    "SyntheticControl",
    "Trace",
)


def ucr(name: str, split: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """A series in each row, and the classes."""
    table = np.loadtxt(data_file(f"ucr/{name}_{split.upper()}.tsv.xz"))
    return table[:, 1:], table[:, 0].astype(np.int64)
