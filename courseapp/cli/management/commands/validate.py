import sys
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from courseapp.cli.site import SiteCommand
from grader.document import ContentError, Problem
from grader.judge import Judge
from grader.sandbox.errors import SandboxError
from quizzes.course import Course, Question
from quizzes.folder import BUNDLED, find_course, read_files
from quizzes.progress import Progress
from quizzes.types.base import count
from quizzes.validation import validate_question

DEFAULT_SEEDS = 20


class Command(BaseCommand):
    help = (
        "Check a course folder: every key, variant, slip, solution, starter and known mistake.\n"
        "Prints each problem as FILE:LINE: MESSAGE, and exits 1 if there is any."
    )
    requires_system_checks = ()
    suppressed_base_arguments = SiteCommand.suppressed_base_arguments

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course", metavar="COURSE", help="a folder, or cnn for the bundled one")
        parser.add_argument(
            "--seeds",
            type=_positive,
            default=DEFAULT_SEEDS,
            metavar="N",
            help=f"variants and sets of hidden inputs per question (default: {DEFAULT_SEEDS})",
        )
        parser.add_argument(
            "--only",
            action="append",
            metavar="ID",
            help="read every file, but try only this question on the seeds; may be repeated",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        folder = find_course(options["course"])
        try:
            files, problems = read_files(folder)
        except ContentError as error:
            raise CommandError(str(error)) from None
        course = Course.read(files, problems)
        problems = sorted(set(problems))
        for problem in problems:
            self.stdout.write(f"{folder}/{problem}")
        only = options["only"] or course.questions
        if not problems and (unknown := set(only) - course.questions.keys()):
            raise CommandError(f"The course has no question {min(unknown)}.")
        questions = [question for id, question in course.questions.items() if id in only]
        if found := len(problems) + self._try(folder, questions, options["seeds"]):
            self.stderr.write(f"{count(found, 'problem')}.")
            sys.exit(1)
        self.stdout.write(
            f"No problems in {count(len(course.outline.lessons), 'lesson')} and "
            f"{count(len(questions), 'question')}, on {count(options['seeds'], 'seed')}."
        )

    def _try(self, folder: Path, questions: list[Question], seeds: int) -> int:
        found = 0
        hidden = [folder / "questions", BUNDLED, settings.DATA_DIR]
        with Judge(hidden) as judge, Progress(len(questions), "question") as progress:
            for question in questions:
                try:
                    problems = validate_question(question, judge, seeds)
                except SandboxError as error:
                    problems = [Problem(question.markup.file, 1, f"could not be run: {error}")]
                for problem in problems:
                    progress.write(self.stdout, f"{folder}/{problem}")
                progress.step()
                found += len(problems)
        return found


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number from 1 up")
    return int(text)
