"""A grid of cells, as NumPy, torch and spreadsheets print it or as people type it."""

import re

from quizzes.reading.typed import Unreadable, normalise

# dtype=float32, device='cuda:0', grad_fn=<ReluBackward0> and the like, after the last bracket.
_SETTINGS = re.compile(r"(?<=\])\s*,\s*[a-z_]+=[^\[\]]*$")
_SCALAR = re.compile(r"\b(?:np\.\w+|tensor)\(([^()\[\]]*)\)")
_LABEL = re.compile(r"^[^\W\d][\w ]*[:=]")
_SEPARATORS = (r"[\t;|&]", r",?\s+", r"\s*,\s*|\s+")


def split_grid(text: str, height: int, width: int) -> list[list[str]]:
    """The cells' texts. The grid's size tells a decimal comma from one between cells."""
    lines = _rows(_SCALAR.sub(r"\1", _SETTINGS.sub("", normalise(text))))
    if len(lines) == 1 and height > 1:
        lines = re.split(r";| / ", lines[0].strip(" ;"))
    size = f"{height} by {width}"
    if len(lines) == height:
        rows = [_cells(line, width) for line in lines]
        for number, row in enumerate(rows, 1):
            if len(row) != width:
                raise Unreadable(f"The grid is {size}, but row {number} has {len(row)} values.")
        return rows
    if len(lines) == 1 and len(flat := _cells(lines[0], height * width)) == height * width:
        return [flat[start : start + width] for start in range(0, len(flat), width)]
    raise Unreadable(f"The grid is {size}, so give {height} rows, not {len(lines)}.")


def _rows(text: str) -> list[str]:
    text = _LABEL.sub("", text.strip())
    pattern = r"\[([^\[\]]*)\]" if "[" in text else r"[({]([^(){}]*)[)}]"
    if rows := re.findall(pattern, text):
        if re.search(r"\d", re.sub(pattern, "", text)):
            raise Unreadable("A number stands outside the brackets of the rows.")
        if len(rows) > 1:
            return [" ".join(row.split()) for row in rows]  # NumPy wraps a long row
        text = rows[0]
    # A line without digits is a title, a rule or a fence.
    return [line for line in text.splitlines() if re.search(r"\d", line)]


def _cells(row: str, width: int) -> list[str]:
    row = row.strip(" \t|;,")
    for separator in _SEPARATORS:
        cells = [cell.strip(' "') for cell in re.split(separator, row)]
        # In a grid one cell wide, "1 2" is a row that is too long.
        if len(cells) == width and not any(re.search(r"\d,? +\S", cell) for cell in cells):
            return cells
    return re.split(r"[\s,;|&]+", row)
