"""Reading an exercise folder, and the front matter that every author's file has."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.document import ContentError, Document
from grader.exercise import Exercise
from tests.grader.support import bundled
from tests.submissions import BUNDLED


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "questions" / "conv2d", tmp_path / "conv2d")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_folder_saved_on_windows_reads_the_same(folder, encoding):
    text = "---\ntype: code\ntitle: Muñoz’s 3 × 3\n---\nÉcrivez.\n"
    (folder / "question.md").write_text(text, encoding=encoding, newline="\r\n")
    assert Exercise.from_folder(folder).files == bundled("conv2d").files | {"question.md": text}


@pytest.mark.parametrize(
    ("file", "text", "problem"),
    [
        ("tests.py", None, "tests.py:1: this file is missing"),
        ("solution.py", "x = 1\nx = (", "solution.py:2: syntax error"),
        ("mistakes/Bad_Name.py", '"""A."""', "mistakes/Bad_Name.py:1: name a mistake"),
        ("mistakes/silent.py", "x = 1", "mistakes/silent.py:1: start with a docstring"),
        ("question.md", "# Title", "question.md:1: must start with front matter"),
        ("question.md", "---\ntype: code\n---\n", "question.md:2: `title` is missing"),
        ("question.md", "---\ntype: code\ntitle: a: b\n---\n", "question.md:3: bad YAML"),
        (
            "question.md",
            "---\ntype: code\ntype: code\n---\n",
            "question.md:3: `type` is given twice",
        ),
        ("question.md", "---\na: &a [1]\nb: *a\n---\n", "question.md:3: YAML aliases"),
        ("question.md", f"---\na: {'[' * 99}{']' * 99}\n---\n", "question.md:2: nested more than"),
        (
            "question.md",
            "---\ntype: code\ntitle: T\nlimits:\n  seconds: 0\n---\n",
            "question.md:5: `limits.seconds`",
        ),
        (
            "question.md",
            "---\ntype: code\ntitle: T\nruntme: torch\n---\n",
            "question.md:4: `runtme` is not a known",
        ),
        (
            "question.md",
            "---\ntype: code\ntitle: T\nforbid: [conv2d]\n---\n",
            "question.md:4: `forbid`",
        ),
        (
            "question.md",
            "---\ntype: code\ntitle: T\nruntime: torch\nforbid: [nn.Conv2d]\n---\n",
            "question.md:5: `forbid`: name a function",
        ),
    ],
)
def test_a_fault_names_file_and_line(folder, file, text, problem):
    (folder / file).write_text(text) if text else (folder / file).unlink()
    with pytest.raises(ContentError) as error:
        Exercise.from_folder(folder)
    assert str(error.value).startswith(problem)


def test_scalars_stay_as_typed():
    document = Document.parse("---\na: no\nb: [1.10, 010]\n---\nBody\n", "f.md")
    assert document.data == {"a": "no", "b": ["1.10", "010"]}
    assert (document.body, document.body_line, document.line_of(["b", 1])) == ("Body\n", 5, 3)


@given(st.text("ab:-[]{}&*!|>'\"#?,% \n\t\0", max_size=30))
def test_any_front_matter_gives_data_or_a_problem_on_one_of_its_lines(front):
    text = f"---\n{front}\n---\n"
    try:
        assert isinstance(Document.parse(text, "f.md").data, dict)
    except ContentError as error:
        assert 1 <= error.problems[0].line <= text.count("\n")
