"""Several sets of samples as one."""

from collections.abc import Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from genkern._input.columns import in_order_of, require_one_order
from genkern._input.containers import Kind, is_frame, is_indexed, kind_of, to_numpy
from genkern._input.samples import Samples
from genkern._input.tables import Table, matched_columns


def pooled(parts: Sequence[Samples], name: str, *, rows: bool = False) -> Samples:
    """In the first part's order of columns. With `rows`, only the numbers and labels matter."""
    data = [part.data for part in parts]
    if all(map(is_frame, data)) and len(set(map(type, data))) == 1:
        return Samples(_one_frame(parts), name)
    if rows or any(map(sparse.issparse, data)):
        return Samples(_one_table(parts, name, labelled=rows), name)
    if all(kind_of(one) is Kind.ARRAY for one in data) and len({d.shape[1:] for d in data}) == 1:
        return Samples(np.concatenate([to_numpy(part.data, part.name) for part in parts]), name)
    if any(map(is_frame, data)) and all(part.columns for part in parts):
        raise TypeError(
            f"{parts[0].name} and {parts[-1].name} are frames of different libraries, which "
            "cannot be pooled; convert one, as to_pandas() does"
        )
    for part in parts[1:]:
        require_one_order(parts[0], part, "the kernel")
    return Samples([sample for part in parts for sample in part.items()], name)


def _one_frame(parts: Sequence[Samples]) -> Any:
    labels = parts[0].columns or ()
    for part in parts:
        if part.columns != labels:
            matched_columns(part.columns or (), labels, f"{parts[0].name} and {part.name}")
    natives = [in_order_of(part, labels).data for part in parts]
    if is_indexed(natives[0]):
        return nw.get_native_namespace(natives[0].iloc[:0, :0]).concat(natives)
    frames = [nw.from_native(native) for native in natives]
    schemas = [frame.schema for frame in frames]
    mixed = [c for c in labels if len({s[c] for s in schemas}) > 1 and schemas[0][c].is_numeric()]
    casts = [nw.col(column).cast(nw.Float64) for column in mixed]
    return nw.concat([frame.with_columns(casts) for frame in frames]).to_native()


def _one_table(parts: Sequence[Samples], name: str, *, labelled: bool) -> Any:
    tables = [part.table() for part in parts]
    layout = next((table for table in tables if table.columns), tables[0])
    blocks = [table.aligned_with(layout).values for table in tables]
    for part, block in zip(parts, blocks, strict=True):
        if block.shape[1] != blocks[0].shape[1]:
            raise ValueError(
                f"{parts[0].name} has {blocks[0].shape[1]} columns and {part.name} has "
                f"{block.shape[1]}; build both with the same columns"
            )
    dense = not any(map(sparse.issparse, blocks))
    values = (
        np.vstack(blocks) if dense else sparse.vstack(list(map(sparse.csr_array, blocks)), "csr")
    )
    return Table(values, name, layout.columns) if labelled and layout.columns else values
