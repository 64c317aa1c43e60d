"""nbgrader's `autograde` over a batch of students, called from a warm process."""

import itertools
import shutil
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import chdir

from bench import plain


def prepare(exercise: Path, work: Path) -> Callable[[list[str]], list[float]]:
    def cell(source: str, name: str, **flags: object) -> object:
        fields = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | flags
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": fields | {"grade_id": name}})

    def write(notebook: object, folder: Path) -> None:
        (folder / "task").mkdir(parents=True)
        nbformat.write(notebook, folder / "task" / "task.ipynb")

    calls = plain.calls(exercise, "globals()")
    tests = [cell(call, f"q{n}", grade=True, locked=True, points=1) for n, call in enumerate(calls)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    cells = [cell("pass", "answer", solution=True), *tests]
    write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), work / "source")
    course = CourseDirectory(root=str(work), assignment_id="task")
    with chdir(str(work)):
        GenerateAssignment(coursedir=course).start()
    handout = nbformat.read(work / "release" / "task" / "task.ipynb", as_version=4)
    students = (f"s{number}" for number in itertools.count())

    def mark(sources: list[str]) -> list[float]:
        shutil.rmtree(work / "submitted", ignore_errors=True)
        batch = dict(zip(students, sources, strict=False))
        for student, handout.cells[0].source in batch.items():
            write(handout, work / "submitted" / student)
        Autograde(coursedir=CourseDirectory(root=str(work), assignment_id="task")).start()
        with Gradebook(course.db_url) as gradebook:
            return [gradebook.find_submission("task", name).score / len(calls) for name in batch]

    return mark
