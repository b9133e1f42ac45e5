"""Files as people save them are read, and broken ones are refused without loss."""

import bz2
import gzip
import json
import lzma
import os
import resource
import subprocess
from pathlib import Path

import pytest

from samples import blobs, svm_text

TEXT = svm_text(*blobs())
MIDDLE = len(TEXT) // 2
COMPRESSORS = {"gzip": gzip.compress, "xz": lzma.compress, "bzip2": bz2.compress}

SAME_DATA = {
    **{name: compress(TEXT) for name, compress in COMPRESSORS.items()},
    **{f"{name} in parts": c(TEXT[:MIDDLE]) + c(TEXT[MIDDLE:]) for name, c in COMPRESSORS.items()},
    "padded xz": lzma.compress(TEXT) + bytes(4),
    "windows": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"),
    "old mac": TEXT.replace(b"\n", b"\r"),
    "utf-16": TEXT.decode().encode("utf-16"),
    "utf-16 big-endian in gzip": gzip.compress(b"\xfe\xff" + TEXT.decode().encode("utf-16-be")),
    "no final newline": TEXT.rstrip(),
    "comments and blanks": b"# title\n\n" + TEXT.replace(b"\n", b"  # caf\xe9\n \n"),
    "tabs and qid": TEXT.replace(b" 1:", b"\tqid:7\t1:"),
    "no-break spaces": TEXT.replace(b" ", b"\xc2\xa0"),
    "signed labels": TEXT.replace(b"\n1 ", b"\n+1.0 "),
}


def without_lines(model):
    """The description and the arrays, but for where the file had the support vectors."""
    end = 32 + int.from_bytes(model[16:24], "little")
    return json.loads(model[32:end]) | {"row_runs": None}, model[end:-8]


@pytest.mark.parametrize("form", SAME_DATA)
def test_the_same_data_gives_the_same_model(run, form):
    Path("data").write_bytes(SAME_DATA[form])
    expected = run("train - -o -", input=TEXT).stdout
    model = run("train data -o -").stdout
    assert run("train - -o -", input=SAME_DATA[form]).stdout == model
    assert without_lines(model) == without_lines(expected)
    assert (model == expected) == (form != "comments and blanks")


def refuse(run, arguments, status, cause, **options):
    Path("m").write_text("old")
    before = sorted(os.listdir())
    result = run(arguments, status, **options)
    assert cause in result.stderr
    assert (result.stdout, Path("m").read_text(), sorted(os.listdir())) == (b"", "old", before)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"1 1:nan", "the value of feature 1 is NaN"),
        (b"1 1:-inf", "the value of feature 1 is '-inf'"),
        (b"1 1:1e999", "the value of feature 1 is '1e999'"),
        (b"1 1:0,5", "the value of feature 1 must be a number, got '0,5'; use a decimal point"),
        (b"1 2:1 1:1 2:3", "feature index 2 is repeated"),
        (b"1 1:", "the value of feature 1 is missing; is the file cut off?"),
        (b"1 1:2 3", "expected index:value"),
        (b"1 -1:2", "expected index:value"),
        (b"1 2000000000:1", "the feature index '2000000000' is too large"),
        (b"1 99999999999999999999999:1", "the feature index"),
        (b"nan 1:1", "the label is NaN"),
        (b"cat 1:1", "the label must be a number, got 'cat'"),
        (b"1,2.5,3", "the label must be one number"),
        (b"0.5 1:1", "a classifier needs whole-number labels, got 0.5"),
        (b"1:1 2:1", "the line has no label"),
        (b"\0\0\0", "this is binary data"),
    ],
)
def test_a_bad_line_is_named(run, line, cause):
    Path("data").write_bytes(b"# title\n1 1:1\n\n" + line + b"\n-1 1:2\n")
    refuse(run, "train data -o m", 1, f"data, line 4: {cause}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "data, line 1: the input is empty"),
        (b"1 1:1\n1 1:2\n", "data, lines 1 to 2: a classifier needs at least two classes"),
        (b"1\n-1\n", "data, lines 1 to 2: the samples have no features"),
        *[(c(TEXT)[:-9], f"the {name} data is cut off") for name, c in COMPRESSORS.items()],
        (gzip.compress(TEXT)[:-8] + bytes(8), "the gzip data is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(run, text, cause):
    Path("data").write_bytes(text)
    refuse(run, "train data -o m", 1, cause)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("train data -o m --gamma -1", 2, "gamma must be positive, got -1"),
        ("train data -o m --C 0", 2, "C must be positive, got 0"),
        ("train data -o m --degree 1.5", 2, "--degree: must be a whole number"),
        ("train data -o m --C many", 2, "--C"),
        ("train data -o m --threads -1", 2, "--threads: must be a whole number"),
        ("train data -o m --nu 0.3", 2, "--nu does not apply to --model svc"),
        ("train data -o m --degree 2", 2, "--degree does not apply to --kernel rbf"),
        ("train data -o m --model svr --probability", 2, "need a classifier"),
        ("train data -o m --model tree", 2, "model must be one of svc"),
        ("train data -o m --scale unit", 2, "--scale must be"),
        ("train data -o m --class-weight 1", 2, "LABEL=WEIGHT"),
        ("train data -o ./data", 2, "is also an input"),
        ("train data", 2, "--output is required"),
        ("fit data", 2, "margent --help"),
        ("predict - -", 2, "only one file"),
        ("train data -o m --class-weight 7=2", 1, "given for 7, which is not among the labels"),
        ("train data -o m --weights data", 1, "one number on each line"),
        ("train data -o m --kernel precomputed", 1, "data, line 1: with a precomputed kernel"),
        ("train absent -o m", 1, "cannot read absent: No such file"),
        ("train . -o m", 1, "cannot read .: Is a directory"),
        ("train data -o absent/m", 1, "cannot write absent/m"),
        ("predict m data", 1, "m: this is not a margent model file"),
    ],
)
def test_a_bad_command_is_explained(run, arguments, status, cause):
    Path("data").write_bytes(TEXT)
    refuse(run, arguments, status, cause)
    assert Path("data").read_bytes() == TEXT


def test_a_write_that_fails_midway_keeps_the_old_model(run):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    refuse(run, "train - -o m", 1, "cannot write m", input=TEXT, preexec_fn=limit_file_size)


def test_an_empty_argument_is_not_the_default(program):
    result = subprocess.run([program, "train", "-", "-o", "-", "--C", ""], capture_output=True)
    assert (result.returncode, result.stderr) == (
        2,
        b"margent: error: the argument after --C is empty\n",
    )


def test_standard_output_by_name_is_appended_to(run, program):
    Path("m").write_bytes(run("train - -o /dev/stdout", input=TEXT).stdout)
    Path("log").write_text("old\n")
    with open("log", "a") as log:
        subprocess.run([program, "predict", "m", "-", "-o", "/dev/stdout"], input=TEXT, stdout=log)
    assert Path("log").read_text().startswith("old\nprediction\n")


def test_an_unexpected_index_zero_is_pointed_out(run):
    run("train - -o one", input=TEXT)
    from_zero = svm_text(*blobs(), first_index=0)
    assert "line 1: training had no index 0" in run("predict one -", input=from_zero).stderr
    expected = run("predict one -", input=TEXT).stdout
    assert run("predict one - --first-index 0", input=from_zero).stdout == expected
    refuse(run, "train - -o m --first-index 1", 1, "line 1: there is an index 0", input=from_zero)


def test_saving_follows_a_link_and_keeps_permissions(run):
    Path("link").symlink_to("private")
    run("train - -o link", input=TEXT)
    Path("private").chmod(0o600)
    run("train - -o link", input=TEXT)
    assert Path("link").is_symlink()
    assert Path("private").stat().st_mode & 0o777 == 0o600
    assert b"svc" in run("inspect private").stdout
