from genkern._core.algebra import Guarantee
from genkern._core.driver import Pairs, Request
from genkern._core.rows import Csr, Rows

deepest_hierarchy: int

def nested_measures(
    rows: Rows, parents: list[int], extra_bin: bool, request: Request, /
) -> list[Csr]: ...
def branching(
    parents: list[int], epsilon: list[float], nodes: list[Pairs], slopes: list[Pairs], logs: bool, /
) -> Pairs: ...
def branching_guarantee(base: Guarantee, /) -> Guarantee: ...
