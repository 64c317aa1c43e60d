"""Small two-dimensional tensors that a student can work through by hand."""

from collections.abc import Callable
from html import escape

from quizzes.variants import layers
from quizzes.variants.layers import Pair, Window
from quizzes.variants.values import MAX_CELLS, Grid, Number, as_grid, as_whole, show

MAX_PRODUCTS = 20_000

# What a window covers, row by row, with None where it lies on padding.
_Patch = list[Number | None]


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(f"a grid may have at most {MAX_CELLS} cells")


def _slide(grid: Grid, window: Window, reduce: Callable[[_Patch], Number]) -> Grid:
    grid = as_grid(grid)
    cells = {(r, c): cell for r, row in enumerate(grid) for c, cell in enumerate(row)}
    _, height, width = window.shape((1, len(grid), len(grid[0])))
    if height * width * window.kernel[0] * window.kernel[1] > MAX_PRODUCTS:
        raise ValueError("that is far too much to work out by hand")

    def covered(axis: int, position: int) -> range:
        start = position * window.stride[axis] - window.padding[axis]
        step = window.dilation[axis]
        return range(start, start + window.kernel[axis] * step, step)

    return tuple(
        tuple(
            reduce([cells.get((r, c)) for r in covered(0, i) for c in covered(1, j)])
            for j in range(width)
        )
        for i in range(height)
    )


def correlate(
    grid: Grid,
    kernel: Grid,
    stride: int | Pair = 1,
    padding: int | Pair = 0,
    dilation: int | Pair = 1,
    bias: Number = 0,
) -> Grid:
    kernel = as_grid(kernel)
    weights = [weight for row in kernel for weight in row]
    window = layers.conv(1, (len(kernel), len(kernel[0])), stride, padding, dilation)
    return _slide(
        grid,
        window,
        lambda patch: bias + sum(w * (x or 0) for w, x in zip(weights, patch, strict=True)),
    )


def window_max(
    grid: Grid, size: int | Pair, stride: int | Pair | None = None, padding: int | Pair = 0
) -> Grid:
    window = layers.max_pool(size, stride, padding)
    return _slide(grid, window, lambda patch: max(x for x in patch if x is not None))


def window_mean(
    grid: Grid, size: int | Pair, stride: int | Pair | None = None, padding: int | Pair = 0
) -> Grid:
    window = layers.avg_pool(size, stride, padding)
    return _slide(grid, window, lambda patch: sum(x or 0 for x in patch) / len(patch))


def cellwise(operation: Callable[[Number, Number], Number], a: object, b: object) -> Grid:
    """Combine two grids of one size, or a grid and a number."""
    model = as_grid(a if isinstance(a, tuple) else b)
    height, width = len(model), len(model[0])
    left, right = (as_grid(x if isinstance(x, tuple) else ((x,) * width,) * height) for x in (a, b))
    if (len(left), len(left[0])) != (len(right), len(right[0])):
        raise ValueError("the two grids differ in size")
    return tuple(tuple(map(operation, *rows)) for rows in zip(left, right, strict=True))


def rectify(grid: Grid) -> Grid:
    return cellwise(max, as_grid(grid), 0)


def flip(grid: Grid) -> Grid:
    return tuple(row[::-1] for row in as_grid(grid)[::-1])


def transpose(grid: Grid) -> Grid:
    return tuple(zip(*as_grid(grid), strict=True))


def pad(grid: Grid, padding: int) -> Grid:
    return correlate(grid, ((1,),), padding=padding)


def crop(grid: Grid, row: int, column: int, height: int, width: int) -> Grid:
    row, column = as_whole(row, "row", least=0), as_whole(column, "column", least=0)
    return as_grid(tuple(r[column : column + width] for r in as_grid(grid)[row : row + height]))


def cells(grid: Grid) -> tuple[Number, ...]:
    return tuple(cell for row in as_grid(grid) for cell in row)


def matrix(grid: Grid) -> str:
    rows = r" \\ ".join(" & ".join(map(show, row)) for row in as_grid(grid))
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def heatmap(grid: Grid, title: str = "") -> str:
    """An HTML table on one line, so that it moves no line numbers."""
    scale = max(map(abs, cells(grid))) or 1

    def cell(value: Number) -> str:
        shade = f"{'minus' if value < 0 else 'plus'}-{round(4 * abs(value) / scale)}"
        return f'<td class="heat-{shade}">{show(round(value, 4)).replace("-", "−")}</td>'

    rows = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in as_grid(grid))
    caption = f"<caption>{escape(title)}</caption>" if title else ""
    # On a phone a wide one scrolls, which a keyboard can only do if it takes the focus.
    focus = ' tabindex="0"' if len(as_grid(grid)[0]) > 6 else ""
    return f'<div class="heat-frame"{focus}><table class="heat-map">{caption}{rows}</table></div>'
