"""Lay out a warm parent's memory so that forking it, and running in the fork, copies little."""

import gc
import sys

from grader.sandbox import kernel

_HUGE_PAGE = 2 << 20
# Making a huge page of a region fills in its gaps, so a sparse one is left alone.
_DENSE = 0.9
# Python keeps objects of up to 512 bytes in pools of 16 KB, one for each multiple of 16 bytes.
_POOL = 16 << 10
_OBJECT_SIZES = range(48, 513, 16)
_MAX_PLUGS = 50_000
_BLOCK_SIZES = (65536, 8192, 2048, 520, 128, 24)

_plugs: list[bytes] = []


def settle() -> None:
    gc.collect()
    regions = {id(thing) // _HUGE_PAGE for thing in gc.get_objects()}
    _plug_gaps()
    # The collector writes to each object that it visits, which would copy its page into the cell.
    gc.freeze()
    _use_huge_pages(regions)


def _plug_gaps() -> None:
    """Use up the free places among old objects, where each new one would copy a page of its own."""
    for size in _OBJECT_SIZES:
        in_a_row = previous = 0
        for _ in range(_MAX_PLUGS):
            _plugs.append(bytes(size - sys.getsizeof(b"")))
            in_a_row = in_a_row + 1 if id(_plugs[-1]) - previous == size else 0
            previous = id(_plugs[-1])
            if in_a_row >= _POOL // size - 2:
                break
    for size in _BLOCK_SIZES:
        end = kernel.heap_end()
        for _ in range(_MAX_PLUGS):
            kernel.reserve(size)
            if kernel.heap_end() != end:
                break


def _use_huge_pages(regions: set[int]) -> None:
    """A fork copies one page-table entry for a huge page instead of 512."""
    region = kernel.heap_end() // _HUGE_PAGE - 1
    while kernel.resident_share(region * _HUGE_PAGE, _HUGE_PAGE) is not None:
        regions.add(region)
        region -= 1
    for region in regions:
        if (kernel.resident_share(region * _HUGE_PAGE, _HUGE_PAGE) or 0) > _DENSE:
            kernel.collapse(region * _HUGE_PAGE, _HUGE_PAGE)
