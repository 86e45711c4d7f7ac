"""Models from the inputs of golden cases."""

import numpy as np

from genkern import models as gm


def mixture_of(given):
    return gm.GaussianMixture.from_parameters(
        given["weights"], given["means"], np.square(given["stds"])
    )


def hmm_of(given):
    chain = given["start"], given["trans"]
    if "emit" in given:
        return gm.CategoricalHMM.from_parameters(*chain, given["emit"])
    return gm.GaussianHMM.from_parameters(*chain, given["means"], np.square(given["stds"]))
