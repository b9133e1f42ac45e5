"""The playground reads CSV files as people save them, or says what is wrong."""

import numpy as np
import pytest
from lesson import Lesson
from numpy.testing import assert_allclose

PLAIN = "a,b,kind\n3.5,3,yes\n4,-3.25,yes\n1,1,no\n"
SPELLINGS = {
    "plain": PLAIN,
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "UTF-16 and tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "no header": "3.5,3,1\n4,-3.25,1.0\n1,1,-1",
    "title and empty rows": f"Survey,,\n,,\n{PLAIN},,\n\n",
    "quotes": '"a","b","c"\n"3,5",3,"y, ""so"""\n4,"-3,25","y, ""so"""\n1,1,"n\no"\n',
    "more columns": "id,Class,name,a,b,c\n7,B,x,3.5,3,0\n8,b,y,4,-3.25,1\n12,A,z,1,1,0\n",
    "gaps": PLAIN + "2,NA,no\n2,2,\n",
}
FAULTS = {
    "": "no rows of numbers",
    PLAIN + "1,2,maybe\n": "no column has exactly two classes",
    PLAIN + "1,two,no\n": "on line 5, “two” in the column “b”",
    PLAIN + "1,no\n": "line 5 has 2 cells",
    "1,234;1;a\n2,500;2;b\n": "could mark decimals or thousands",
    "1,a\n2,b\n3,b\n": "too few columns of numbers",
    "1,2,a\n3,4,b\n" * 1001: "the limit is 2000",
    "1,2,是\n3,4,否\n".encode("gbk"): "not text in UTF-8",
}


def test_every_spelling_gives_the_same_points(page, site):
    lesson = Lesson(page, site, "compare")
    for name, content in SPELLINGS.items():
        assert "Read 3 points" in lesson.load(content), name
        assert np.c_[lesson.data()].tolist() == [[3.5, 3, 1], [4, -3.25, 1], [1, 1, -1]], name


def test_a_faulty_file_is_explained_and_leaves_the_points(page, site):
    lesson = Lesson(page, site, "compare")
    for content, reason in FAULTS.items():
        assert reason in lesson.load(content)
    assert lesson.data()[0].tolist() == [[3, 3], [4, 3], [1, 1]]


def test_labels_stay_text(page, site):
    lesson = Lesson(page, site, "kernels")
    notice = lesson.load('<b>,y2,c\n1,2,<script>alert(1)</script>\n3,4,"""&amp;"\n')
    assert "<b>, y2" in notice
    assert "<script>alert(1)</script>" in lesson.text("#tools")
    assert '"&amp;' in lesson.text("#tools")


@pytest.mark.parametrize(("view", "columns"), [("kernels", 2), ("lift", 1)])
def test_large_numbers_are_standardised(page, site, view, columns):
    lesson = Lesson(page, site, view)
    assert "standardised" in lesson.load("age,pay,owner\n25,31000,0\n47,88000,1\n52,64000,1\n")
    X = np.array([[25, 31000], [47, 88000], [52, 64000]])[:, :columns]
    assert_allclose(lesson.data()[0][:, :columns], (X - X.mean(axis=0)) / X.std(axis=0))
