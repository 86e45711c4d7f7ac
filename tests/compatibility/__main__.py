"""Records this version. See "Releasing" in docs/architecture.md."""

import gzip
import pickle

import genkern as gk
from compatibility import api, cpp
from compatibility.exhibits import exhibits

api.SNAPSHOT.write_text(api.describe())
cpp.write()
target = api.SNAPSHOT.parent / "pickles" / f"{gk.__version__}.pickle.gz"
if target.exists():
    print(f"{target.name} is kept: a version's pickles are written once")
else:
    records = [(type(e.stored).__name__, pickle.dumps(tuple(e)), e.result()) for e in exhibits()]
    target.write_bytes(gzip.compress(pickle.dumps(records), mtime=0))
