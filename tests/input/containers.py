"""The containers in which users hold samples, each made from clean ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import skbio
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from scipy import sparse


class Container(NamedTuple):
    first: Callable
    second: Callable | None = None
    """For Y, or for the samples after `fit`, if they are held in another way."""
    cause: str | None = None
    """What a refusal must name. Without one, the container must be read."""
    dtype: type = np.float64
    """That of the clean arrays which it stands for."""
    readable: bool = True


class Tensor:
    """What PyTorch shows of itself to NumPy, and refuses to."""

    def __init__(self, values, dtype="float32", requires_grad=False):
        self._values, self.dtype, self.requires_grad = np.array(values, "f4"), dtype, requires_grad
        self.shape, self.ndim = self._values.shape, self._values.ndim

    def __array__(self, dtype=None, copy=None):
        if self.requires_grad:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad")
        if self.dtype == "bfloat16":
            raise TypeError("Got unsupported ScalarType BFloat16")
        return np.asarray(self._values, dtype)

    def __deepcopy__(self, memo):
        if self.requires_grad:
            raise RuntimeError("Only Tensors created explicitly by the user support deepcopy")
        return self.detach()

    def __len__(self):
        return len(self._values)

    def __getitem__(self, key):
        return Tensor(self._values[key], self.dtype, self.requires_grad)

    def __iter__(self):
        return (self[i] for i in range(len(self)))

    def detach(self):
        return Tensor(self._values, self.dtype)

    def float(self):
        return Tensor(self._values, requires_grad=self.requires_grad)


def tensors(plain, tracked, short):
    made = {
        "tensor": plain,
        "tensor with gradients": tracked,
        "bfloat16 tensor": short,
        "list of tensors with gradients": lambda X: list(tracked(X)),
    }
    return {name: Container(make, dtype=np.float32) for name, make in made.items()}


def named(X):
    return pd.DataFrame(X, [f"s{i}" for i in range(len(X))], [f"c{j}" for j in range(X.shape[1])])


def numbered(X):
    return pd.DataFrame(X, columns=10 * np.arange(1, X.shape[1] + 1))


def mostly_zeros(X):
    return named(X).astype(pd.SparseDtype(float, 0))


def polars(X):
    return pl.DataFrame(X, schema=list(named(X)), orient="row")


def arrow(X):
    return pa.table(dict(zip(named(X), X.T, strict=True)))


def series(X):
    return [row for _, row in named(X).iterrows()]


def shuffled(make, pick=lambda frame, names: frame[names]):
    def shuffle(X):
        names = list((numbered if make is numbered else named)(X))
        return pick(make(X), names[1:] + names[:1])

    return shuffle


def reordered(make, *pick):
    return Container(make, shuffled(make, *pick), "order")


def each_in_its_order(X):
    return [row.iloc[np.roll(np.arange(len(row)), i)] for i, row in enumerate(series(X))]


def hiding_one(X):
    masked = np.ma.array(X.copy(), mask=False)
    masked[-1] = 999
    masked[-1] = np.ma.masked
    return masked


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


FORMATS = ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"]
TABLES = {
    "nested lists": Container(np.ndarray.tolist),
    "list of arrays": Container(list),
    "read-only": Container(read_only),
    "Fortran order": Container(np.asfortranarray),
    "strided": Container(lambda X: np.repeat(X, 2, axis=1)[:, ::2]),
    "big-endian": Container(lambda X: X.astype(">f8")),
    "big-endian float32": Container(lambda X: X.astype(">f4"), dtype=np.float32),
    "objects": Container(lambda X: X.astype(object)),
    "masked, hiding nothing": Container(np.ma.array),
    "masked": Container(hiding_one, cause="masked", readable=False),
    "masked rows": Container(lambda X: list(hiding_one(X)), cause="masked", readable=False),
    **{f: Container(lambda X, f=f: sparse.csr_array(X).asformat(f)) for f in FORMATS},
    "csr_matrix": Container(sparse.csr_matrix),
    "dok_matrix": Container(sparse.dok_matrix),
    "pandas": Container(named),
    "pandas, float32": Container(lambda X: named(X).astype("f4"), dtype=np.float32),
    "pandas, sparse": Container(mostly_zeros),
    "pandas, nullable": Container(lambda X: named(X).astype("Float64")),
    "pandas, whole-number names": Container(numbered, cause="tree is an array of parents"),
    "polars": Container(polars),
    "Arrow table": Container(arrow),
    "Arrow batch": Container(lambda X: arrow(X).to_batches()[0]),
    "list of Series": Container(series),
    "pandas, shuffled": reordered(named),
    "pandas, sparse, shuffled": reordered(mostly_zeros),
    "pandas, whole-number names, shuffled": reordered(numbered),
    "polars, shuffled": reordered(polars),
    "Arrow, shuffled": reordered(arrow, pa.Table.select),
    "pandas, then polars, shuffled": Container(named, shuffled(polars), "order|libraries"),
    "list of Series, shuffled": Container(each_in_its_order, cause="order"),
    **tensors(
        Tensor, lambda X: Tensor(X, requires_grad=True), lambda X: Tensor(X, dtype="bfloat16")
    ),
}


def chosen(*names):
    return {name: TABLES[name] for name in names}


# The quick run leaves out those that differ least from another.
USUAL = chosen(
    *("Fortran order", "strided", "big-endian", "masked rows", *FORMATS),
    *("pandas", "pandas, sparse", "pandas, nullable", "pandas, whole-number names, shuffled"),
    *("pandas, shuffled", "polars", "Arrow table", "list of Series", "list of Series, shuffled"),
    *("tensor with gradients", "bfloat16 tensor"),
)
ONE_OF_EACH_KIND = chosen(
    *("masked rows", "dok", "pandas, whole-number names, shuffled", "Arrow, shuffled"),
    "list of tensors with gradients",
)


def objects(samples):
    column = np.empty(len(samples), object)
    for i, sample in enumerate(samples):
        column[i] = sample
    return column


COLUMNS = {
    "tuple": Container(tuple),
    "array of objects": Container(objects),
    "Series of objects": Container(lambda X: pd.Series(objects(X), np.arange(len(X))[::-1])),
}


def each(make):
    return lambda samples: list(map(make, samples))


STRINGS = {
    "array of strings": Container(np.array),
    "Series of strings": Container(pd.Series),
    "polars strings": Container(pl.Series),
    "Arrow strings": Container(pa.array),
    "chunked Arrow strings": Container(lambda X: pa.chunked_array([X])),
    "bytes": Container(each(str.encode)),
    "bytes, then strings": Container(each(str.encode), list),
    "Seq": Container(each(Seq)),
    "SeqRecord": Container(each(lambda text: SeqRecord(Seq(text)))),
    "skbio.DNA": Container(each(skbio.DNA)),
    "skbio.Protein": Container(each(skbio.Protein)),
}


def of_each_sample(container):
    first, second = container.first, container.second or container.first
    return container._replace(first=each(first), second=each(second))
