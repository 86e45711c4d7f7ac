from genkern._core.distribution import Records
from genkern._core.driver import Pairs, Request

def autoregressive_exponent(
    x: Records, y: Records, request: Request, lags: int, d: int, alpha: float, /
) -> Pairs: ...
