"""Images, from the folder of real data."""

import gzip
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.datasets import data_file


def mnist() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """10,000 images of 28 x 28 pixels, and their digits."""
    images = gzip.decompress(data_file("mnist/t10k-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress(data_file("mnist/t10k-labels-idx1-ubyte.gz").read_bytes())
    return np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28, 28), np.frombuffer(
        labels, np.uint8, offset=8
    )


def cifar(split: str) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """Colour images and their classes."""
    with np.load(data_file("cifar10-subset/cifar10-subset.npz")) as arrays:
        return arrays[f"x_{split}"], arrays[f"y_{split}"]
