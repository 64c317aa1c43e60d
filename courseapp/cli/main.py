"""The `tensorgrade` command: Django's management utility, with a help page of our own."""

import io
import os
import signal
import sys
from importlib.metadata import version

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class

APP = "courseapp.cli"


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "courseapp.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Feedback has ×, − and students' own text, which not every terminal's encoding has.
        sys.stdout.reconfigure(errors="backslashreplace")
    match sys.argv[1:]:
        case [] | ["-h" | "--help" | "help"]:
            print(overview())
        case ["--version" | "version"]:
            print(version("tensorgrade"))
        case arguments:
            try:
                execute_from_command_line(["tensorgrade", *arguments])
                sys.stdout.flush()
            except KeyboardInterrupt:
                sys.exit(128 + signal.SIGINT)
            except BrokenPipeError:
                # As into `head`. Python would flush once more on its way out, and complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                sys.exit(128 + signal.SIGPIPE)


def overview() -> str:
    django.setup()
    names = sorted(name for name, app in get_commands().items() if app == APP)
    width = max(map(len, names), default=0)
    summaries = {name: load_command_class(APP, name).help.partition("\n")[0] for name in names}
    return "\n".join(
        [
            "usage: tensorgrade COMMAND [--help] ...\n",
            *(f"  {name:<{width}}  {summary}" for name, summary in summaries.items()),
            "\nDjango's own commands work too; `tensorgrade help --commands` lists them.",
        ]
    )
