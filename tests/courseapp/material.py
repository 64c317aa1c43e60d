"""A small course, and programs to submit to it."""

from quizzes.course import Course
from quizzes.folder import BUNDLED, read_files
from quizzes.storage import publish

RIGHT = (BUNDLED / "cnn/questions/conv2d/solution.py").read_text()
FLIPPED = RIGHT.replace("windows, w)", "windows, w[:, :, ::-1, ::-1])")

SUM = """---
type: number
title: Add one
variables:
  a: choose(4100, 5200, 6300)
answer: a + 1
---
What follows <<a>>?

## Solution

Count onwards.
"""
COLOURS = """---
type: choice
title: Colours
multiple: true
shuffle: false
options:
  - {text: Red, correct: true}
  - {text: Blue, correct: true}
  - {text: Loud, explanation: That is a sound.}
---
Which are colours?
"""
TEXTS = {
    "course.md": "---\nid: small\ntitle: A small course\n---\nWelcome.\n",
    "lessons/1-first.md": "---\ntitle: First\n---\n![A dot](../pictures/dot.svg)\n\n"
    "::question sum\n\n::question colours\n\n::question conv2d\n",
    "pictures/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "questions/sum.md": SUM,
    "questions/colours.md": COLOURS,
}


def time_limit(seconds):
    """A change for `publish_course`."""
    front = f"type: code\ntitle: T\nfile: conv2d.py\nlimits: {{seconds: {seconds}}}"
    return {"questions/conv2d/question.md": f"---\n{front}\n---\nConvolve.\n"}


def publish_course(changes=None):
    bundled, _ = read_files(BUNDLED / "cnn")
    files = {path: data for path, data in bundled.items() if path.startswith("questions/conv2d/")}
    files |= {path: text.encode() for path, text in (TEXTS | (changes or {})).items()}
    return publish(Course.from_files(files)).course
