"""The reference pages name all that is public, and nothing that does not exist."""

import inspect
import re

import pytest
from pages import code_in, entries, rows, sections
from sklearn.base import BaseEstimator

import margent
import margent.dask
from processes import ROOT

HEADERS = ROOT / "include/margent"
PYTHON = sections(ROOT / "docs/reference-python.md", 2)
EVERY_ESTIMATOR = PYTHON["Every estimator"]
EXPORTS = {
    prefix + name: getattr(module, name)
    for prefix, module in [("", margent), ("plot.", margent.plot), ("dask.", margent.dask)]
    for name in module.__all__
}
CPP = {
    re.match(r"\[(.*?)\]", heading)[1]: text
    for heading, text in sections(ROOT / "docs/reference-cpp.md", 3).items()
}
C_PAGE = ROOT / "docs/reference-c.md"


def names(text, heading):
    return {re.match(r"[\w.]+", code)[0] for code in entries(text, heading)}


def words(text):
    return set(re.findall(r"\b[A-Za-z_]\w*", text))


def is_estimator(thing):
    return inspect.isclass(thing) and issubclass(thing, BaseEstimator)


def plain_signature(thing):
    parameters = inspect.signature(thing).parameters.values()
    return str(inspect.Signature([one.replace(annotation=one.empty) for one in parameters]))


def members_of(cls):
    """What margent's own classes define, or set on an instance with a trailing underscore."""
    found = set()
    for base in cls.__mro__:
        if base.__module__.startswith("margent"):
            found |= set(vars(base))
            found |= set(re.findall(r"\bself\.([a-z]\w*_)\b", inspect.getsource(base)))
            found |= set() if is_estimator(cls) else set(inspect.get_annotations(base))
    # scikit-learn adds these to each class.
    added = re.compile(r"_.*|set_\w+_request|get_params")
    return {name for name in found if not added.fullmatch(name)}


def estimators_in(text):
    return [EXPORTS[name] for name in names(text, "Name") if is_estimator(EXPORTS[name])]


FAMILIES = [title for title in PYTHON if "| Parameter |" in PYTHON[title]][1:]


def test_python_names():
    assert names("".join(PYTHON.values()), "Name") == set(EXPORTS)


def test_python_signatures():
    written = set(entries("".join(PYTHON.values()), "Name"))
    for name, thing in EXPORTS.items():
        if is_estimator(thing) and name.startswith("dask."):
            assert plain_signature(thing) == plain_signature(EXPORTS[name.removeprefix("dask.")])
        elif is_estimator(thing) or inspect.isfunction(thing):
            assert name + plain_signature(thing) in written


@pytest.mark.parametrize("family", FAMILIES)
def test_python_parameters(family):
    text = PYTHON[family]
    real = {name for cls in estimators_in(text) for name in inspect.signature(cls).parameters}
    assert names(text, "Parameter") == real - names(EVERY_ESTIMATOR, "Parameter")


@pytest.mark.parametrize("family", FAMILIES)
def test_python_members(family):
    text = PYTHON[family]
    real = {name for cls in estimators_in(text) for name in members_of(cls)}
    inherited = {name for cls in estimators_in(text) for name in dir(cls)}
    assert real - names(text + EVERY_ESTIMATOR, "Member") == set()
    assert names(text, "Member") - real - inherited == set()


def test_python_results():
    for text in PYTHON.values():
        for name in names(text, "Name"):
            if inspect.isclass(EXPORTS[name]) and not is_estimator(EXPORTS[name]):
                assert members_of(EXPORTS[name]) - words(" ".join(code_in(text))) == set(), name


def without_comments(header):
    return re.sub(r"//.*|/\*(?s:.*?)\*/", "", (HEADERS / header).read_text())


def test_cpp_headers():
    assert set(CPP) == {path.name for path in HEADERS.glob("*.hpp")}


@pytest.mark.parametrize("header", CPP)
def test_cpp_names(header):
    """The declarations of the namespace are those that start a line."""
    code = without_comments(header)
    types = re.findall(r"^(?:struct|class|enum class|using) (\w+)", code, re.MULTILINE)
    others = re.findall(r"^(?!using|template)\w[^=(\n]* (\w+)(?:\(| =)", code, re.MULTILINE)
    assert names(CPP[header], "Name") == {*types, *others}


@pytest.mark.parametrize("header", CPP)
def test_cpp_options_and_their_defaults(header):
    written = set(code_in(CPP[header]))
    structs = re.findall(r"^struct \w+Options \{(.*?)^\}", without_comments(header), re.S | re.M)
    for name, value in re.findall(r"^  [^(=\n]* (\w+)(?: = (.*))?;", "".join(structs), re.M):
        is_plain = value and not re.search(r"[{(]", value)
        assert (f"{name} = {value.split('::')[-1]}" if is_plain else name) in written


def test_cpp_descriptions_name_only_what_exists():
    known = words("".join(path.read_text() for path in HEADERS.glob("*.hpp")))
    for text in CPP.values():
        for _, description in rows(text, "Name"):
            named = re.findall(r"`(\w+)[^`]*`", description)
            assert set(named) - known == set()


def test_c_names():
    def public(text):
        return {word for word in words(text) if word.lower().startswith("margent_")}

    assert public(C_PAGE.read_text()) == public(without_comments("margent.h")) - {
        "MARGENT_MARGENT_H"
    }


def test_c_functions():
    declared = re.findall(r"(margent_\w+)\((.*?)\);", without_comments("margent.h"), re.DOTALL)
    calls = {
        f"{name}({', '.join(re.findall(r'(?<=[ *])([a-z]+)(?:,|$)', arguments))})"
        for name, arguments in declared
    }
    assert {code for code in entries(C_PAGE.read_text(), "Name") if "(" in code} == calls


@pytest.mark.parametrize(("struct", "title"), [("options", "Options"), ("info", "State")])
def test_c_fields(struct, title):
    body = re.search(rf"struct margent_{struct} \{{(.*?)\}}", without_comments("margent.h"), re.S)
    fields = [field.strip() for field in body[1].split(";")[:-1]]
    assert entries(sections(C_PAGE, 3)[title], "Field") == fields
