"""However a table or a workbook is saved, training and prediction read the same values."""

import csv
import datetime
import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from numpy.testing import assert_allclose
from results import report, table_of

NAMES = ["size", "price", "day", "kind", "y"]
DAYS = [datetime.date(2024, 1, 1) + datetime.timedelta(11 * i * i % 200) for i in range(12)]
#: The target is exactly linear in the others, so that any misread cell shows.
ROWS = [
    [size, price, day, kind, 2 * size + price / 50 + (day - DAYS[0]).days + 5 * (kind == "黑")]
    for i, day in enumerate(DAYS)
    for size, price, kind in [(1.125 * (i % 5) - 2, 312.5 * (i * 7 % 12), ["黑", "a, b"][i % 2])]
]
TARGETS = [row[-1] for row in ROWS]
TRAIN = "--target y --model ridge --alpha 1e-12 -o model"


def saved(number=str, date=str, delimiter=",", rows=ROWS, **dialect):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, **({"lineterminator": "\n"} | dialect))
    writer.writerow(NAMES)
    writer.writerows([number(a), number(b), date(d), k, number(y)] for a, b, d, k, y in rows)
    return file.getvalue()


def european(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def by_openpyxl(epoch=None, iso_dates=False):
    book = openpyxl.Workbook(iso_dates=iso_dates)
    book.epoch = epoch or book.epoch
    for row in [["Pets"], [], NAMES, *ROWS]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def by_xlsxwriter(**options):
    """Away from the corner, after an empty sheet, and with formulas and a format of its own."""
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Pets")
        sheet.write_row(2, 1, NAMES)
        for at, (size, price, day, kind, y) in enumerate(ROWS, 3):
            sheet.write(at, 1, size, book.add_format({"num_format": '[Red]0.0 "days"'}))
            sheet.write_string(at, 2, str(price))
            sheet.write(at, 3, day, book.add_format({"num_format": "dd/mm/yy"}))
            sheet.write_rich_string(at, 4, kind[0], book.add_format({"bold": 1}), kind[1:] + " ")
            sheet.write_formula(at, 5, "=1", None, y)
    return file.getvalue()


CLEAN = saved()
SAME_TABLE = {
    "clean": CLEAN,
    "windows": "\ufeff" + saved(lineterminator="\r\n", quoting=csv.QUOTE_ALL),
    "old mac in gzip": gzip.compress(saved(lineterminator="\r").encode()),
    "utf-16": saved(delimiter="\t").encode("utf-16"),
    "german": saved(european, lambda day: f"{day:%d.%m.%Y}", ";"),
    "french": saved(
        lambda x: european(x).replace(".", "\u202f"), lambda day: f"{day:%d/%m/%y}", ";"
    ),
    "american": saved(
        lambda x: f"${x:,}" if x >= 0 else f"(${-x})", lambda day: f"{day:%m/%d/%Y} 12:00 AM"
    ),
    "percent": saved(lambda x: f"{100 * x:.4f}%", lambda day: f"{day:%d-%b-%y}"),
    "chinese": saved("{:e}".format, lambda day: f"{day.year}年{day.month}月{day.day}日"),
    "excel's hint": "sep=|\n" + saved(delimiter="|"),
    "titles": "# Export, 2024\nPets,,,,\nYear,2024,,,\n\nFacts,,,,Result\n" + CLEAN,
    "units": CLEAN.replace("y\n", "y\ncm,$,,,-\n", 1),
    "totals and notes": CLEAN + "Total,1,,,2\n,,,,\nSource: the shop\n" + ",,,,\n" * 40_000,
    "line breaks in cells": CLEAN.replace("a, b", "a,\nb"),
    "closing delimiters": CLEAN.replace("\n", ",,\n"),
    "openpyxl": by_openpyxl(),
    "openpyxl 1904": by_openpyxl(datetime.datetime(1904, 1, 1)),
    "openpyxl iso": by_openpyxl(iso_dates=True),
    "xlsxwriter": by_xlsxwriter(),
    "xlsxwriter inline": by_xlsxwriter(constant_memory=True, date_1904=True),
}


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def predicted(run, data, flags=""):
    return table_of(run(f"predict model - {flags}", input=as_bytes(data)))["prediction"]


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_same_table_gives_the_same_rule(run, form):
    run(f"train - {TRAIN}", input=as_bytes(SAME_TABLE[form]))
    assert_allclose(predicted(run, CLEAN), TARGETS, atol=1e-3)
    assert_allclose(predicted(run, SAME_TABLE[form]), TARGETS, atol=1e-3)


@pytest.mark.parametrize("encoding", ["GBK", "Big5"])
def test_another_encoding_must_be_named(run, encoding):
    data = CLEAN.encode(encoding)
    error = run(f"train - {TRAIN}", input=data, status=1).stderr
    assert "line 2: the text is not UTF-8; name its encoding with --encoding" in error
    run(f"train - {TRAIN} --encoding {encoding}", input=data)
    assert_allclose(predicted(run, CLEAN), TARGETS, atol=1e-3)


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y"])
def test_one_later_row_is_read_with_the_habits_of_training(run, pattern):
    style = {"number": european, "date": lambda day: day.strftime(pattern), "delimiter": ";"}
    run(f"train - {TRAIN}", input=saved(**style).encode())
    row = [1, 2500, datetime.date(2024, 3, 4), "a, b", 0]
    expected = 2 + 50 + (row[2] - DAYS[0]).days
    assert_allclose(predicted(run, saved(**style, rows=[row])), [expected], atol=1e-3)


def mean_of(run, data, flags=""):
    return report(run, f"cluster - --clusters 1 --scale none {flags}", input=as_bytes(data))[
        "centres"
    ][0]


@pytest.mark.parametrize(
    ("data", "flags", "mean"),
    [
        ("height\n1,5\n2,25\n", "", [1.875]),
        ("1,5\n3\n", "", [2.25]),
        ("1,5\n2,25\n", "--decimal comma", [1.875]),
        ("1,5\n2,25\n", "", [1.5, 15]),
        ('a,b\n"1,234",0.5\n"12,34,566",1.5\n', "", [617900, 1]),
        ("a;b\n１２;−1\n007;3,5-\n", "", [9.5, -2.25]),
        ("a,a,\n1.5,2.5,3.5\n2.5,4.5,6.5\n", "--ignore 2", [2, 5]),
        ("name,2019,2020,2021\nx,1.5,2.5,3.5\ny,2.5,3.5,4.5\n", "--ignore name", [2, 3, 4]),
    ],
)
def test_numbers_are_read_as_they_were_meant(run, data, flags, mean):
    assert mean_of(run, data, flags) == mean


def test_a_column_may_turn_out_to_be_text_in_its_last_row(run):
    codes = ["NA", "007", "1.5"] * 20_000 + ["x"]
    targets = {"NA": 1, "007": 2, "1.5": 4, "x": 8}
    data = "code,y\n" + "".join(f"{code},{targets[code]}.5\n" for code in codes)
    run(f"train - {TRAIN}", input=data.encode())
    assert_allclose(predicted(run, "code\nNA\n007\n1.5\n"), [1.5, 2.5, 4.5], atol=1e-3)


@pytest.mark.parametrize("threads", [1, 3])
def test_blocks_may_end_inside_quotes_and_chunks_anywhere(run, threads):
    run(f"train - {TRAIN}", input=b"x,y\n0,0.5\n1,1.5\n3,3.5\n")
    rows = np.arange(12_000)
    note = '"1,2\nTotal,""3""\n' + "x" * 400 + '"'
    Path("data").write_text("x,note\n" + "".join(f"{x},{note}\n" for x in rows) + "Total,9\n")
    found = table_of(run(f"predict model data --keep note --threads {threads}"))
    assert_allclose(found["prediction"], rows + 0.5, atol=1e-3)
    assert set(found["note"]) == {'1,2\nTotal,"3"\n' + "x" * 400}
    Path("data").write_text("x,note\n" + f"1,{note}\n" * 1000 + "1,2,3\n")
    assert "line 3002: the row has 3 cells" in run("predict model data", status=1).stderr


def test_a_later_chunk_that_belies_an_assumption_is_an_error(run):
    run(f"train - {TRAIN}", input=b"x,y\n0,1\n1,20\n3,300\n")
    data = "x\tnote\n" + f"1.234\t{'n' * 1000}\n" * 9000 + "0,5\tn\n"
    assert "--decimal" in run("predict model - -o out", input=data.encode(), status=1).stderr


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("5.5\n6.5,2\n", "line 6: the row is short"),
        ("12,11\n", "line 6: this row is the sum of the others"),
        ("\nAverage,2\n", "line 7: from 'Average' on"),
    ],
)
def test_a_row_that_is_filled_or_left_out_gets_a_warning(run, rows, warning):
    data = "a,b\n1.5,2\n2.5,1\n3.5,5\n4.5,3\n" + rows
    assert warning in run("cluster - --clusters 1 -q", input=data.encode()).stderr


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_sheet(xml):
    with zipfile.ZipFile(io.BytesIO(SAME_TABLE["openpyxl"])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {"xl/worksheets/sheet1.xml": xml})


WIDE_ROW = '<row><c r="XFD1"><v>1</v></c></row>'
BAD_TABLES = {
    "line 2: in column 'a', '03/04/2024' may have the day": "a,y\n03/04/2024,1\n05/06/2024,2\n",
    "line 3: in column 'a', '1.234' may have decimals": "a;y\n5;1\n1.234;2\n",
    "line 3: column 'a' has percentages": "a,y\n5%,1\n20,2\n",
    "column 'a' has both $ and €": "a,y\n$5,1\n6 €,2\n",
    "a unit in its cells, as in '0 kg'": "a,y\n" + "".join(f"{i} kg,{i}\n" for i in range(9)),
    "line 3: a quote opens": 'a,y\n1,2\n"3,4\n5,6\n',
    "line 2: a quote opens": 'a,y\n"x,2\n"z",4\n',
    "line 202: the text is not UTF-8": b"a,y\n" + b"x,1\n" * 200 + b"\xe9,2\n",
    "more than 100000 columns": "1," * 100_000 + "y\n",
    "old .xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    ".ods": zipped({"content.xml": "<a/>"}),
    "unzip": zipped({"table.csv": CLEAN}),
    "damaged or cut off": SAME_TABLE["openpyxl"][:-100],
    "'A1' has no saved result": with_sheet('<row><c r="A1"><f>1+1</f><v/></c></row>'),
    "document type": with_sheet('<!DOCTYPE a [<!ENTITY b "c">]><a/>'),
    "unpacks to more than": with_sheet(f"<a>{WIDE_ROW * 10_000}</a>"),
}


@pytest.mark.parametrize("cause", BAD_TABLES)
def test_a_doubtful_or_bad_table_is_refused_with_the_cause(run, cause):
    data = as_bytes(BAD_TABLES[cause])
    command = "topics - --plain" if "unpacks" in cause else f"train - {TRAIN}"
    assert cause in run(command, input=data, status=1).stderr


def test_features_show_a_libsvm_file_whose_label_is_bad(run):
    error = run("train - -o model", input=b"yes 1:0.5 2:1\n", status=1).stderr
    assert "line 1: the label must be a number" in error


def test_a_sheet_is_chosen_and_serves_the_stream_and_the_text_commands(run):
    book = openpyxl.Workbook()
    book.active.append(["Read the next sheet"])
    sheet = book.create_sheet("Data")
    for row in [["x", "text", "y"], [1, 'red "wine"', True], [2, "blue\nsky", False]]:
        sheet.append(row)
    sheet.append([3, "red sky", "#DIV/0!"])
    book.save("book")
    assert "--sheet chooses among 'Sheet', 'Data'" in run(f"train book {TRAIN}", status=1).stderr
    assert "no sheet 'z'" in run(f"train book {TRAIN} --sheet z", status=1).stderr
    assert report(run, "stream book --sheet data --ignore text")["rows"] == 2
    assert report(run, "topics book --sheet 2 --text text")["features"] == 4
