"""A connection's delay by the tiles that it spans, from a table of the short ones."""

import numpy as np

from .device import Floats, Ints


def picoseconds(
    across: Floats, down: Floats, table: Ints, long_span: int, long_track: tuple[int, int]
) -> Ints:
    """Beyond the `table`, [across, down], each further long track adds its delay for that axis."""
    spans = [np.rint(np.abs(span)).astype(np.intp) for span in (across, down)]
    tracks = [np.maximum(span - len(table) + long_span, 0) // long_span for span in spans]
    delay = table[spans[0] - long_span * tracks[0], spans[1] - long_span * tracks[1]]
    return delay + long_track[0] * tracks[0] + long_track[1] * tracks[1]
