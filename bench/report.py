"""Print results as Markdown, ready for the docs."""

import math


def table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n")
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in [header, ["-" * width for width in widths], *rows]:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def target(name: str, ratio: float, at_least: float = 0, at_most: float = math.inf) -> None:
    goal = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    outcome = "met" if at_least <= ratio <= at_most else "MISSED"
    print(f"- {name}: {ratio:.3g} (target: {goal}; {outcome})", flush=True)
