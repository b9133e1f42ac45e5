"""The manual page and the completion scripts agree with the commands' own help."""

import os
import re
import subprocess

import pytest


@pytest.fixture
def helps(run):
    """The options that each command's --help shows."""
    listing = run("--help").stdout.decode().split("Subcommands:")[1].split("Examples:")[0]
    found = {}
    for name in re.findall(r"^  ([a-z-]+) ", listing, re.MULTILINE):
        options = run(f"{name} --help").stdout.decode().split("Examples:")[0]
        heads = " ".join(re.findall(r"^  (-\S+)", options, re.MULTILINE))
        found[name] = set(re.findall(r"-[\w-]+", heads))
    assert {"--kernel", "-o"} <= found["train"]
    assert "-g" in found["svm-train"]
    return found


@pytest.fixture
def bash_offers(run, tmp_path):
    (tmp_path / "script").write_bytes(run("completion bash").stdout)

    def offers(*words):
        script = """. ./script; COMP_WORDS=(margent "$@"); COMP_CWORD=$#; _margent
                    printf '%s\n' "${COMPREPLY[@]}" """
        result = subprocess.run(["bash", "-c", script, "-", *words], capture_output=True, text=True)
        assert not result.stderr
        return set(result.stdout.split())

    return offers


def test_bash_offers_every_command_and_option(helps, bash_offers):
    assert bash_offers("") == {*helps, "--help", "--version"}
    for command, options in helps.items():
        assert bash_offers(command, "-") == options


def test_bash_offers_values_and_leaves_files_to_the_shell(bash_offers):
    assert bash_offers("train", "--kernel", "p") == {"poly", "precomputed"}
    assert bash_offers("train", "--kernel", "=", "r") == {"rbf"}
    assert bash_offers("train", "--variant", "") == {"plain", "normalized", "pocket", "averaged"}
    assert len(bash_offers("train", "--model", "")) == 19
    assert not bash_offers("train", "-o", "")
    assert not bash_offers("train", "da")


@pytest.mark.parametrize(
    ("option", "others"),
    [
        ("--model", ""),
        ("--kernel", ""),
        ("--scale", ""),
        ("--task", ""),
        ("--decimal", ""),
        ("--dates", ""),
        ("--delimiter", ""),
        ("--penalty", "--model perceptron"),
        ("--activation", "--model single-layer"),
        ("--votes", "--model knn"),
        ("--metric", "--model knn"),
    ],
)
def test_each_offered_value_is_one_that_train_knows(program, bash_offers, tmp_path, option, others):
    (tmp_path / "d.csv").write_text("a,y\n" + "".join(f"{i % 7},{i % 2}\n" for i in range(20)))

    def is_bad_usage(value):
        words = f"train d.csv --target y -o m {others} {option} {value}".split()
        result = subprocess.run([program, *words], capture_output=True, text=True)
        return result.returncode == 2 and re.search("must be|one of", result.stderr)

    offers = bash_offers("train", option, "")
    assert len(offers) >= 2
    assert is_bad_usage("nonsense")
    assert not [value for value in offers if is_bad_usage(value)]


@pytest.mark.slow
def test_fish_completes(run, tmp_path):
    (tmp_path / "script").write_bytes(run("completion fish").stdout)

    def offers(line):
        script = f"source script; complete --do-complete '{line}'"
        result = subprocess.run(["fish", "-Nc", script], capture_output=True, text=True)
        assert not result.stderr
        return {line.partition("\t")[0] for line in result.stdout.splitlines()}

    assert offers("margent eva") == {"evaluate"}
    assert offers("margent train --kern") == {"--kernel"}
    assert offers("margent train --scale ") == {"auto", "none", "standard", "minmax"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "completed"),
    [("eva", "evaluate"), ("train --kern", "train --kernel"), ("train --scale=mi", "=minmax")],
)
def test_zsh_completes(run, tmp_path, typed, completed):
    (tmp_path / "_margent").write_bytes(run("completion zsh").stdout)
    # Completion runs only in a terminal. The stand-in for margent records its arguments.
    script = f"""zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -uD'
        zpty -w shell 'margent() {{ echo $@ >line; exit }}'
        zpty -w shell $'margent {typed}\\t'
        zpty -r shell >/dev/null"""
    subprocess.run(["zsh", "-fc", script], env=os.environ | {"TERM": "vt100"}, timeout=120)
    assert (tmp_path / "line").read_text().strip().endswith(completed)


@pytest.mark.slow
def test_the_manual_sets_cleanly_and_has_every_option(run, helps):
    groff = ["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=120n"]
    result = subprocess.run(groff, input=run("manual").stdout, capture_output=True, check=True)
    assert not result.stderr
    parts = re.split(r"^   margent (\S+) \[OPTIONS\]", result.stdout.decode(), flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    assert sections.keys() == helps.keys()
    for command, options in helps.items():
        assert options <= set(re.findall(r"-[\w-]+", sections[command]))
    assert "margent train students.csv --target excellent --tune" in sections["train"]


def test_an_unknown_shell_is_bad_usage(run):
    assert "bash" in run("completion tcsh", status=2).stderr
