"""Writes the public C++ names as tests/cpp/released.cpp, which compiles while they are kept."""

import re
import subprocess
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

from clang.cindex import AccessSpecifier, Index, TranslationUnit
from clang.cindex import CursorKind as Kind

from support import ROOT

PINS = ROOT / "tests" / "cpp" / "released.cpp"
EIGEN = distribution("cmeel-eigen").locate_file("cmeel.prefix/include/eigen3")
CLASSES = Kind.STRUCT_DECL, Kind.CLASS_DECL, Kind.CLASS_TEMPLATE
# The type that stands for a class template's parameter of each name.
STAND_INS = {
    "Base": "JensenShannonKernel",
    "Divergence": "JensenShannon",
    "Function": "double (*)(int, int)",
    "Kernel": "JensenShannonKernel",
    "Map": "int (*)(int)",
    "Members": "Eigen::MatrixXd",
    "Model": "HiddenMarkovModel::Ptr",
    "Point": "Eigen::MatrixXd",
    "Prior": "DirichletPrior",
    "T": "double",
    "Term": "struct Product { template <class V> V operator()(V, V) const; }",
}
# As docs/cpp.md says: two constructors, and the members that hand an internal type to a callback.
FREE_TO_CHANGE = {"Sequences", "Worker", "smooth", "smooth_possible"}


def declarations(include):
    """Everything that is declared in genkern and outside detail, with its header's path."""
    source = "".join(f'#include "{path}"\n' for path in sorted(include.rglob("*.hpp")))
    builtin = subprocess.check_output(["clang", "-print-resource-dir"], text=True).strip()
    unit = Index.create().parse(
        "all.cpp",
        [
            "-std=c++17",
            f"-I{include}",
            f"-I{EIGEN}",
            f"-I{builtin}/include",
            "-DEIGEN_DONT_VECTORIZE",
        ],
        [("all.cpp", source)],
        TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    errors = [str(found) for found in unit.diagnostics if found.severity >= found.Error]
    assert not errors, errors

    def inside(namespace, prefix):
        for node in namespace.get_children():
            if node.kind == Kind.NAMESPACE:
                if node.spelling != "detail":
                    yield from inside(node, f"{prefix}{node.spelling}::")
            elif re.fullmatch(r"\w+|operator.+", node.spelling):  # not a deduction guide
                yield Path(node.location.file.name).relative_to(include).as_posix(), prefix, node

    for node in unit.cursor.get_children():
        if node.kind == Kind.NAMESPACE and node.spelling == "genkern":
            yield from inside(node, "")


def is_internal(kind):
    """Whether a type is written with something from detail."""
    return "detail::" in kind.spelling


def argument_lists(function):
    """The types of the longest and of the shortest call."""
    arguments = list(function.get_arguments())
    needed = [a for a in arguments if "=" not in (token.spelling for token in a.get_tokens())]
    return dict.fromkeys(tuple(a.type.spelling for a in each) for each in (arguments, needed))


def calls(function, callee):
    for types in argument_lists(function):
        arguments = ", ".join(f"declval<{kind}>()" for kind in types)
        call = f"decltype({callee}({arguments}))"
        deduced = [token.spelling for token in function.get_tokens()][:1] == ["auto"]
        yield f"SAME({call if deduced else function.result_type.spelling}, {call});"


def class_pins(node, name, label):
    """The members of `node`, which is the class `name` or the template that it comes from."""
    children = list(node.get_children())
    parameters = [c.spelling for c in children if c.kind == Kind.TEMPLATE_TYPE_PARAMETER]
    public = [c for c in children if c.access_specifier == AccessSpecifier.PUBLIC]
    public = [c for c in public if not is_internal(c.type) and c.spelling not in FREE_TO_CHANGE]
    yield f"namespace of_{label} {{"
    yield from (f"using {parameter} = {STAND_INS[parameter]};" for parameter in parameters)
    yield f"using Self = {name}{'<' + ', '.join(parameters) + '>' if parameters else ''};"
    for member in public:
        if member.kind in (Kind.STRUCT_DECL, Kind.CLASS_DECL, Kind.TYPE_ALIAS_DECL):
            yield f"using {member.spelling} = Self::{member.spelling};"
    fields = [c for c in children if c.kind == Kind.FIELD_DECL]
    listed = [f"FIELD({c.spelling}, {c.type.spelling})" for c in fields if c in public]
    if all(c.kind != Kind.CONSTRUCTOR for c in children) and len(listed) == len(fields):
        yield f'static_assert(starts_with<Self>({", ".join(listed)}), "the fields of {label}");'
    else:
        yield from (
            f"SAME({c.type.spelling}, decltype(Self::{c.spelling}));" for c in fields if c in public
        )
    if pure := [c for c in public if c.kind == Kind.CXX_METHOD and c.is_pure_virtual_method()]:
        overrides = "".join(
            f"{c.result_type.spelling} {c.displayname}{' const' * c.is_const_method()} override; "
            for c in pure
        )
        yield f"struct Derived : Self {{ using Self::Self; {overrides}}};"
        yield "static_assert(!std::is_abstract_v<Derived>);"
    templates = set()
    for member in public:
        if member.kind == Kind.CXX_METHOD and not member.is_deleted_method():
            owner = "const Self&" if member.is_const_method() else "Self&"
            scope = "Self::" if member.is_static_method() else f"declval<{owner}>()."
            yield from calls(member, scope + member.spelling)
        elif member.kind == Kind.CONSTRUCTOR and not member.is_deleted_method():
            for types in argument_lists(member):
                made = "Derived" if pure else "Self"
                yield f"static_assert(std::is_constructible_v<{', '.join((made, *types))}>);"
        elif (
            member.kind == Kind.FUNCTION_TEMPLATE
            and member.spelling.partition("<")[0] != node.spelling
        ):
            templates.add(f"using Self::{member.spelling};")
    if templates:
        yield f"struct Templates : Self {{ {' '.join(sorted(templates))} }};"
    yield "}"
    for member in public:
        if member.kind in CLASSES:
            yield from class_pins(
                member, f"{name}::{member.spelling}", f"{label}_{member.spelling}"
            )


def pins(node, name):
    if node.kind in CLASSES and node.is_definition():
        yield from class_pins(node, name, node.spelling)
    elif node.kind == Kind.ENUM_DECL:
        for value in node.get_children():
            yield f"static_assert(int({name}::{value.spelling}) == {value.enum_value});"
    elif node.kind == Kind.FUNCTION_DECL and not is_internal(node.type):
        yield from calls(node, name)
    elif node.kind == Kind.TYPE_ALIAS_DECL:
        if not is_internal(node.underlying_typedef_type):
            yield f"SAME({name}, {node.underlying_typedef_type.spelling});"
        else:  # a kernel, whose members are those of an internal template
            first = next(
                c for c in node.get_children() if c.kind in (Kind.TEMPLATE_REF, Kind.TYPE_REF)
            )
            yield from class_pins(first.referenced, name, node.spelling)


def write(include=ROOT / "cpp" / "include"):
    """Also keeps each path that was released before, with the names that it gave."""
    names, lines = defaultdict(set), []
    for path, given in re.findall(r'#include "(genkern/.*)"  //(.*)', PINS.read_text()):
        names[path].update(given.split())
    for path, prefix, node in declarations(include):
        names[path].add(prefix + node.spelling)
        lines += pins(node, f"genkern::{prefix}{node.spelling}")
    every_name = sorted(set().union(*names.values()))
    text = [
        "// The released headers and names. tests/compatibility/cpp.py writes this file.",
        "// clang-format off",
        '#include "pins.hpp"',
        *(
            f'#include "{path}"  // {" ".join(sorted(names[path]))}'.rstrip()
            for path in sorted(names)
        ),
        "\nnamespace genkern::pins {",
        *(f"using genkern::{name};" for name in every_name),
        *lines,
        "}\n\nint main() {}\n",
    ]
    PINS.write_text("\n".join(text))
