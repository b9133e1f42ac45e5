"""In a stream, tables as people save them are read alike, and doubtful ones are refused."""

import gzip
import re

import pytest

import margent

CLEAN = "size,weight,kind\n1.5,1200.25,cat\n-2.25,30.5,dog\n0.125,2500,cat\n"
VALUES = [[1.5, 1200.25], [-2.25, 30.5], [0.125, 2500]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAME_TABLE = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "no final newline": CLEAN.rstrip(),
    "no header": CLEAN.split("\n", 1)[1],
    "bars": CLEAN.replace(",", "|"),
    "spaces around": CLEAN.replace(",", " , "),
    "quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "decimal commas": EUROPEAN,
    "grouped with points": EUROPEAN.replace("1200", "1.200").replace("2500", "2.500"),
    "grouped with commas": CLEAN.replace("1200.25", '"1,200.25"').replace("2500", '"2,500"'),
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "a title": "Pets, 2024\n\n" + CLEAN,
    "empty rows": CLEAN.replace("cat\n", "cat\n,,\n\n"),
    "closing delimiters": CLEAN.replace("\n", ",\n"),
    "row numbers": "," + CLEAN.replace("\n", "\n7,").removesuffix("7,"),
    "a repeated header": CLEAN.replace("dog\n", "dog\nsize,weight,kind\n"),
    "mixed case": CLEAN.replace("2500,cat", "2500,CAT"),
    "exponents": CLEAN.replace("2500", "+2.5E+03"),
}


def held(run, data, arguments=""):
    data = data.encode() if isinstance(data, str) else data
    run(f"stream - --model knn --state state {arguments}", input=data)
    return margent.load("state").samples_


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_same_table_gives_the_same_samples(run, form):
    samples = held(run, SAME_TABLE[form])
    assert samples.X.tolist() == VALUES
    assert samples.y.tolist() == ["cat", "dog", "cat"]


def test_a_header_of_numbers_is_known_by_its_word(run):
    assert held(run, "400,410,y\n1,2,0\n").X.tolist() == [[1, 2]]


def test_an_encoding_and_an_order_of_dates_can_be_named(run):
    table = "时间,x,类\n02/01/1970,5,猫\n".encode("gbk")
    samples = held(run, table, "--time 时间 --encoding GBK --dates dmy")
    assert (samples.y.tolist(), samples.dates.tolist()) == (["猫"], [86400])


def test_short_labels_keep_their_letter_case(run):
    assert held(run, "x,y\n1,a\n2,A\n").y.tolist() == ["a", "A"]


def test_a_class_that_reads_as_missing_gets_a_warning(run):
    assert "'NA' in column 'y'" in run("stream - -q", input=b"x,y\n1,EU\n2,NA\n").stderr


def test_columns_are_chosen_by_name_or_number(run):
    table = 'Kind,note,x,when,on\n1,"two\nlines",5,1970-01-02T01:00+01:00,TRUE\n'
    samples = held(run, table, "--target kind --ignore 2 --time when")
    assert (samples.X.tolist(), samples.y.tolist()) == ([[5, 1]], [1])
    assert samples.dates.tolist() == [86400]


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        ("", "", "empty"),
        ("a,b,y\n", "", "without a sample"),
        ("a,b,y\n1,2,0\n1,,0\n", "", "line 3: column 'b' is empty"),
        ("a,b,y\n1,2,0\n1,red,0\n", "", "column 'b' must be a number, got 'red'"),
        ("a,b,y\n1,2,0\n1,2,0\n1,2,3,0\n", "", "line 4"),
        ("a,b,y\n2024-01-01,2,0\n", "", "--time"),
        ("a,b,y\n01/02/2024,2,0\n", "--time a", "--dates dmy"),
        ("a,b,y\nsoon,2,0\n", "--time a", "a date such as"),
        ("a,y,when\n1,0,2024-01-01\n", "", "column 'when' has dates"),
        ("a,b,y\n1,2,0.5\n", "", "whole number"),
        ("a,b,y\n1,2,0\n", "--target z", "no column 'z' for --target; its columns are 'a', 'b'"),
        ('a,b,y\n"1,234",2,0\n', "", "--decimal"),
        ('a,b,y\n1,2,0\n1,2,"open\n', "", "quot"),
    ],
)
def test_a_doubtful_table_is_refused(run, table, arguments, cause):
    assert cause in run(f"stream - {arguments}", input=table.encode(), status=1).stderr
