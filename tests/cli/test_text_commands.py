"""topics, and train on raw text, against scikit-learn."""

import csv
import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from results import report, table_of
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

THEMES = {
    "farm": "wheat corn harvest barley tractor rain",
    "oil": "crude barrel opec refinery pipeline diesel",
    "sport": "goal match league striker coach referee",
}


def corpus(count, seed):
    random = np.random.RandomState(seed)
    labels = [list(THEMES)[row % 3] for row in range(count)]
    anywhere = " ".join(THEMES.values()).split() + ["the", "of", "and"] * 4
    words = (
        [*random.choice(THEMES[label].split(), 5), *random.choice(anywhere, 6)] for label in labels
    )
    return [" ".join(document) for document in words], labels


TEXTS, LABELS = corpus(45, 0)
NEW_TEXTS, NEW_LABELS = corpus(12, 1)


def write(name, *columns):
    Path(name).write_text("".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)))


def lsa(topics, **options):
    return [TfidfVectorizer(**options), TruncatedSVD(topics, algorithm="arpack", random_state=0)]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--sublinear --stop-words stop", {"sublinear_tf": True, "stop_words": ["the", "of"]}),
        ("--min-documents 12 --max-share 0.4", {"min_df": 12, "max_df": 0.4}),
    ],
)
def test_topics_match_scikit_learn(run, flags, options):
    write("texts", TEXTS)
    write("new", NEW_TEXTS)
    Path("stop").write_text("THE, of\n")
    found = report(run, f"topics texts --topics 3 --words 4 --csv out.csv -o model {flags}")
    peer = make_pipeline(*lsa(3, **options)).fit(TEXTS)
    terms = peer[0].get_feature_names_out()
    assert found["features"] == len(terms)
    assert_allclose(found["singular_values"], peer[1].singular_values_)
    for words, axis in zip(found["words"], peer[1].components_, strict=True):
        top = np.argsort(-np.abs(axis))[:4]
        assert [entry["word"] for entry in words] == terms[top].tolist()
        assert_allclose([entry["weight"] for entry in words], axis[top])
    written = np.loadtxt("out.csv", delimiter=",", skiprows=1)
    assert_allclose(written, np.c_[1:46, peer.transform(TEXTS)], atol=1e-8)
    folded = report(run, "predict model new")["predictions"]
    assert_allclose(folded, peer.transform(NEW_TEXTS), atol=1e-8)


def test_max_terms_keeps_the_commonest(run):
    found = report(run, "topics - --max-terms 2", input=b"red red blue\nblue green red\n")
    assert {entry["word"] for entry in found["words"][0]} == {"red", "blue"}


def test_search_ranks_by_cosine_now_and_from_a_saved_model(run):
    write("texts", TEXTS)
    peer = make_pipeline(*lsa(4)).fit(TEXTS)
    cosines = cosine_similarity(peer.transform(["opec"]), peer.transform(TEXTS))[0]
    best = np.argsort(-cosines)[:5]
    matches = report(run, "topics texts --topics 4 --search OPEC --matches 5 -o model")["matches"]
    assert [match["line"] - 1 for match in matches] == best.tolist()
    assert_allclose([match["similarity"] for match in matches], cosines[best])
    assert report(run, "topics model --search opec --matches 5")["matches"] == matches
    assert f"line {best[0] + 1}" in run("topics model --search opec").stdout.decode()
    unknown = run("topics model --search zebra")
    assert "no word of the query" in unknown.stderr
    assert b"line" not in unknown.stdout


def test_a_folder_is_read_as_its_files(run):
    write("texts", TEXTS)
    Path("mail/old").mkdir(parents=True)
    names = [f"mail/{'old/' * (row >= 30)}{row:02}.txt" for row in range(45)]
    for row, (name, text) in enumerate(zip(names, TEXTS, strict=True)):
        Path(name).write_text(text.replace(" ", "\r\n"), "utf-16" if row % 2 else "utf-8-sig")
    Path("mail/.DS_Store").write_bytes(b"\0\xff")
    files = table_of(run("topics mail --topics 3 --csv - -o model"))
    assert files.pop("file").tolist() == names
    assert files.equals(table_of(run("topics texts --topics 3 --csv -")).drop(columns="line"))
    assert report(run, "topics model --search opec")["matches"][0]["file"] in names[1::3]
    assert report(run, "predict model mail/old")["files"] == names[30:]
    assert "would be overwritten" in run(f"topics mail --csv {names[0]}", status=2).stderr
    Path("mail/logo.png").write_bytes(b"\x89PNG\0")
    assert "mail/logo.png, line 1: this is binary" in run("topics mail", status=1).stderr


def test_chinese_needs_no_dictionary(run):
    texts = "今天股票市场上涨\n足球比赛非常精彩\n股票价格下跌了\n他们赢得了足球比赛\n".encode()
    found = report(run, "topics - --topics 2 --search 股票 --matches 2", input=texts)
    assert {match["line"] for match in found["matches"]} == {1, 3}


def test_a_long_line_with_many_commas_is_one_document(run):
    assert report(run, "topics -", input=b"red wine, " * 200_000 + b"\nsky\n")["rows"] == 2


def test_a_users_text_stays_text(run):
    Path("=in").mkdir()
    Path("=in/a\x1b[2J").write_text("red wine")
    Path("=in/b").write_text("blue sky")
    assert table_of(run("topics =in --csv -"))["file"][1] == "'=in/b"
    assert b"a?[2J" in run("topics =in --search red").stdout
    assert b"red ?[2J" in run("topics - --search red", input=b"red \x1b[2J\nsky\n").stdout
    run("train - -o model --text 2 --no-header", input=b"=cmd()\tred wine\n@x\tblue sky\n")
    assert table_of(run("predict model =in"))["prediction"].tolist() == ["'=cmd()", "'@x"]


@pytest.mark.parametrize(
    ("flags", "steps"),
    [
        ("--lsa 5 --kernel linear --tol 1e-8", [*lsa(5), SVC(kernel="linear", tol=1e-8)]),
        (
            "--text 2 --tol 1e-8 --class-weight oil=0.1",
            [TfidfVectorizer(), SVC(tol=1e-8, class_weight={"oil": 0.1})],
        ),
        (
            "--lsa 4 --model knn --votes distance",
            [*lsa(4), KNeighborsClassifier(weights="distance", metric="cosine")],
        ),
    ],
)
def test_train_on_text_matches_scikit_learn(run, flags, steps):
    labels, new_labels = (
        [name.replace("sport", "farm") for name in names] for names in (LABELS, NEW_LABELS)
    )
    write("train", labels, TEXTS)
    write("test", new_labels, NEW_TEXTS)
    write("new", NEW_TEXTS)
    assert report(run, f"train train -o model {flags}")["classes"] == ["farm", "oil"]
    peer = make_pipeline(*steps).fit(TEXTS, labels)
    assert report(run, "evaluate model test")["accuracy"] == peer.score(NEW_TEXTS, new_labels)
    if "knn" in flags:
        found = table_of(run("predict model new --probability"))
        assert_allclose(found["probability_oil"], peer.predict_proba(NEW_TEXTS)[:, 1], atol=1e-6)
    else:
        found = table_of(run("predict model new --decision-values"))
        assert_allclose(found["decision"], peer.decision_function(NEW_TEXTS), atol=1e-5)
    assert found["prediction"].tolist() == peer.predict(NEW_TEXTS).tolist()


def test_a_regression_on_text_names_its_weights_by_word(run):
    targets = np.arange(45) % 3 + 0.25
    write("data", ["text", *TEXTS], ["stars", *(str(y).replace(".", ",") for y in targets)])
    run("train data -o model --text text --model ridge --tol 1e-12")
    peer = make_pipeline(TfidfVectorizer(), Ridge(tol=1e-12)).fit(TEXTS, targets)
    weights = dict(zip(peer[0].get_feature_names_out(), peer[1].coef_, strict=True))
    assert report(run, "inspect model")["weights"] == pytest.approx(weights, abs=1e-6)
    assert_allclose(report(run, "evaluate model data")["r2"], peer.score(TEXTS, targets))


ROWS = [
    ("good", 'Fine wine, "really" fine'),
    ("bad", "Corked; and late"),
    ("good", "Très bon | merci"),
    ("bad", "Never again, thank you"),
]


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **({"lineterminator": "\n"} | dialect)).writerows(rows)
    return file.getvalue()


HEADED = [("mood", "review"), *ROWS]
CLEAN = saved(HEADED)
SAME_TABLE = {
    "clean": CLEAN,
    "no header": saved(ROWS),
    "windows": "\ufeff" + saved(HEADED, lineterminator="\r\n"),
    "utf-16": saved(HEADED, delimiter="\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": saved(HEADED, delimiter=";"),
    "all quoted": saved(HEADED, quoting=csv.QUOTE_ALL),
    "tabs with bare quotes": "".join(f'{mood}\t"{text}\n' for mood, text in ROWS),
    "line breaks in cells": saved([(mood, text.replace(" ", "\n")) for mood, text in HEADED]),
    "text first": saved([row[::-1] for row in HEADED]),
    "a title": "Reviews of 2024\n\n" + CLEAN,
    "a padded title": "Reviews of 2024,\n,\n" + CLEAN,
    "excel's hint": "sep=;\n" + saved(HEADED, delimiter=";"),
    "empty rows": CLEAN.replace("late\n", "late\n,\n\n"),
    "closing delimiters": CLEAN.replace("\n", ",\n"),
    "row numbers": saved([(row or "", *cells) for row, cells in enumerate(HEADED)]),
    "a repeated header": CLEAN.replace("late\n", "late\nmood,review\n"),
    "mixed case": CLEAN.replace("good,T", " Good ,T"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_same_table_gives_the_same_model(run, form):
    data = SAME_TABLE[form]
    data = data.encode() if isinstance(data, str) else data
    run("train - -o model --lsa 4 --kernel linear --C inf --tol 1e-9", input=data)
    labels, texts = zip(*ROWS, strict=True)
    peer = make_pipeline(TfidfVectorizer(), SVC(kernel="linear", C=1e9, tol=1e-9))
    probes = ["wine late", "très corked", "thank really merci"]
    found = table_of(run("predict model - --decision-values", input="\n".join(probes).encode()))
    assert_allclose(found["decision"], peer.fit(texts, labels).decision_function(probes), atol=1e-6)
    assert report(run, "evaluate model -", input=data)["confusion"] == [[2, 0], [0, 2]]


@pytest.mark.parametrize(
    ("data", "flags", "lines"),
    [
        ("review,id\nfine wine,7\ncorked,8\n", "", [2, 3]),
        ('Review\n"fine\nwine"\ncorked\n', "", [2, 4]),
        ("good\tfine wine\nbad\tcorked\n", "", [1, 2]),
        ("comment,id\nfine wine,7\ncorked,8\n", "--text comment", [2, 3]),
        ("so, fine wine\n\nsadly, corked\n", "", [1, 3]),
        ("bad, fine wine\ngood, corked and late\n", "--plain", [1, 2]),
    ],
)
def test_predict_finds_the_text_in_new_input(run, data, flags, lines):
    run("train - -o model --text review --model knn --neighbors 1", input=CLEAN.encode())
    found = table_of(run(f"predict model - {flags}", input=data.encode()))
    assert found.to_dict("list") == {"prediction": ["good", "bad"], "line": lines}


def test_a_class_is_named_by_its_commonest_spelling(run):
    write("data", ["OIL", "oil", "farm", "oil", "farm"], TEXTS[:5])
    assert report(run, "train data -o model --text 2 --no-header")["classes"] == ["farm", "oil"]


@pytest.mark.parametrize(
    ("labels", "warning"),
    [
        (["tea", "café", "tea."] * 4, "line 3: 'tea.' is spelled unlike 'tea' in line 1"),
        (["kind"] + ["tea", "café"] * 4, "line 1: no other row has the class 'kind'"),
        (TEXTS[:12], "12 rows have 12 different labels"),
        (["C", "C++", "C#", "plan a", "plan b", "好", "坏"] * 2, None),
    ],
)
def test_doubtful_labels_get_a_warning(run, labels, warning):
    write("data", labels, TEXTS[: len(labels)])
    said = run("train data -o model --text 2 --no-header -q").stderr
    assert warning in said if warning else not said


def test_what_is_left_out_or_unknown_is_reported(run):
    trained = run("train - -o model --text review", input=(CLEAN + "NA,so so\n").encode())
    assert "line 6: 'NA' is no label" in trained.stderr
    assert (
        "line 2: the document has no known word" in run("predict model -", input=b"wine\nzz").stderr
    )
    assert "no class 'meh'" in run("evaluate model -", input=(CLEAN + "meh,wine\n").encode()).stderr
    write("table", LABELS, TEXTS)
    assert "looks like a table" in run("topics table").stderr
    assert not run("topics table --plain").stderr


@pytest.mark.parametrize(
    ("arguments", "data", "cause"),
    [
        ("topics - --topics 3", "red wine\nblue sky\n", "at most 2 topics"),
        ("topics - --topics 3", "red\nsky\nred sky\nsky\n", "at most 2 topics"),
        ("train - --lsa 5", CLEAN, "at most 4 topics"),
        ("train - --text review --model knn --neighbors 5", CLEAN, "at most 4,"),
        ("topics -", "\n \n", "there is no document"),
        ("topics -", "a b\n?\n", "the documents have no words"),
        ("topics -", "red\ncaf\udce9\n", "line 2: the text is not UTF-8"),
        ("train - --target mood", CLEAN, "--text"),
        ("train - --text body", CLEAN, "its columns are 'mood', 'review'"),
        ("train - --text review", CLEAN + "bad,late, again\n", "line 6: the table has 2 columns"),
        ("train - --text review", CLEAN + 'bad,"late\n', "line 6: a quote opens"),
        ("train - --text c", "a,b,c\nx,y,red wine\n", "with --target"),
        ("train - --lsa 1", "red wine\nblue sky\n", "not a table"),
        ("train - --text 2 --no-header", "a;red,wine\nb;blue,sky\n", "pass --delimiter"),
        ("train - --text review --model ridge", CLEAN, "line 2: the target must be a finite"),
        ("train - --text review --class-weight meh=2", CLEAN, "'meh', which is not among"),
    ],
)
def test_bad_text_is_refused_with_the_cause(run, arguments, data, cause):
    data = data.encode(errors="surrogateescape")
    assert cause in run(f"{arguments} -o model", input=data, status=1).stderr
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("topics data --matches 3", "requires --search"),
        ("topics data --max-share 2", "max_share"),
        ("topics model --topics 2", "--topics does not apply to a saved model"),
        ("topics model --search wine", "cannot search"),
        ("train data -o out --lsa 2 --pca 2", "--lsa takes the place of --pca"),
        ("train data -o out --sublinear", "applies only to a table of text"),
        ("train data -o out --text 1 --target 1", "different columns"),
        ("predict model data --first-index 0", "does not apply to text"),
        ("convert model -o out", "a model that reads text"),
    ],
)
def test_bad_usage_is_refused(run, arguments, cause):
    Path("data").write_text(CLEAN)
    run("train data -o model --lsa 2")
    assert cause in run(arguments, status=2).stderr
