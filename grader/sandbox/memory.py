"""Lay out a warm parent's memory so that a fork copies little."""

import gc

from grader.sandbox import kernel

_HUGE_PAGE = 2 << 20
# Making a huge page of a region fills in its gaps, so a sparse one is left alone.
_DENSE = 0.9


def settle() -> None:
    gc.collect()
    regions = {id(thing) // _HUGE_PAGE for thing in gc.get_objects()}
    # The collector writes to each object that it visits, which would copy its page into the cell.
    gc.freeze()
    # A fork copies one page-table entry for a huge page instead of 512.
    region = kernel.heap_end() // _HUGE_PAGE - 1
    while kernel.resident_share(region * _HUGE_PAGE, _HUGE_PAGE) is not None:
        regions.add(region)
        region -= 1
    for region in regions:
        if (kernel.resident_share(region * _HUGE_PAGE, _HUGE_PAGE) or 0) > _DENSE:
            kernel.collapse(region * _HUGE_PAGE, _HUGE_PAGE)
