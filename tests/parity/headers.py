"""What the C++ headers make public, read from their text. It relies on clang-format's layout."""

import re
from functools import cache

from support import ROOT

INCLUDE = ROOT / "cpp" / "include"
_ALL = "".join(path.read_text() for path in sorted(INCLUDE.rglob("*.hpp")))
_PUBLIC = re.sub(r"(?ms)^namespace (\S*detail\S*) \{$.*?^\}  // namespace \1$", "", _ALL)
_TYPE = r"(?ms)^(?:struct|class) ({})\b[^;{{]*\{{$(.*?)^\}};"


def _body(name):
    alias = re.search(rf"(?m)^using {name} =\s+(?:detail::)?(\w+)", _PUBLIC)
    found = re.search(_TYPE.format(alias[1] if alias else name), _ALL if alias else _PUBLIC)
    return found[2] if found else ""


@cache
def fields(name):
    """The type of each data member of a public struct or alias, in their order."""
    members = re.findall(r"(?m)^  (?!using |return )([\w:<>]+) (\w+)(?: = .*)?;$", _body(name))
    return {member: kind for kind, member in members}


@cache
def public_kernels():
    """The types that have a guarantee, and the functions and operators that return such a type."""
    types = re.findall(r"(?m)^(?:struct|class|using) (\w+)", _PUBLIC)
    pairwise = r"Guarantee guarantee\(\)|GENKERN_DEFINED_BY_EXPRESSION"
    # The calls that compute something also return `auto`, but they take an Execution.
    makers = re.findall(r"(?m)^(?:inline )?(?:auto|detail::\S+) (\w+)\(([^{]*)", _PUBLIC)
    return {
        *(name for name in types if re.search(pairwise, _body(name))),
        *(name for name, parameters in makers if "Execution" not in parameters),
        *re.findall(r"(?m)^using detail::(operator\W+);", _PUBLIC),
    }
