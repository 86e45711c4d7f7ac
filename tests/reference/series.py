import numpy as np

import genkern as gk
from reference.distribution import gram
from reference.registry import defines
from reference.sequence import normalized


def autoregressive(f, x, y):
    steps = [(s, t) for s in (x, y) for t in range(f.order, len(s))]
    scales = np.array([(2 * (len(s) - f.order)) ** -0.5 for s, _ in steps])
    base = f.base or gk.LinearKernel()
    lags = gram(base, [s[t - f.order : t].ravel() for s, t in steps]) * np.outer(scales, scales)
    responses = gram(base, [s[t] for s, t in steps]) * np.outer(scales, scales)
    first, second = (np.linalg.det(np.eye(len(steps)) + m) for m in (lags, lags + responses))
    return (first ** (1 - f.alpha) * second**f.alpha) ** -f.t


defines(gk.AutoregressiveKernel)(lambda f, x, y: normalized(autoregressive, f, x, y))
