"""The least delay and the least price from any wire to a pin some tiles away, on an empty chip."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from ..device import Device, Floats, Ints
from .database import Database
from .wires import FIRST_PIN, LONG_SPAN, PRICE

EXACT = 2 * LONG_SPAN
"""Farther than this, each further stretch is one more long track."""
RADIUS = EXACT + LONG_SPAN
SIDE = 2 * RADIUS + 1
UNREACHABLE = 30_000


def lookahead(database: Database, device: Device) -> NDArray[np.int16]:
    """Indexed [x + width, y + height, kind, delay or price], where x and y are from the pin."""
    switches = _typical_switches(database, device)
    delay = database.delays[switches[-1]].sum(axis=1)
    tables = [_least(switches, cost) for cost in (delay, PRICE[switches[1]])]
    near = np.minimum(np.stack(tables, axis=-1), UNREACHABLE)
    for axis, size in enumerate((device.width, device.height)):
        place = np.arange(-size, size + 1)
        stretches = np.maximum(np.abs(place) - EXACT + LONG_SPAN - 1, 0) // LONG_SPAN
        ends = [near.take(RADIUS + at, axis) for at in (EXACT, EXACT - LONG_SPAN)]
        per_stretch = np.median(ends[0] - ends[1], axis=(0, 1))
        near = near.take(RADIUS + place - LONG_SPAN * stretches * np.sign(place), axis)
        near += stretches.reshape(-1, *[1] * (3 - axis)) * per_stretch
    return np.minimum(near, UNREACHABLE).astype(np.int16)


def greedier(ahead: NDArray[np.int16], factor: float) -> NDArray[np.int16]:
    """For a chip whose wires have all become dearer, where the empty chip's prices guide little."""
    return np.minimum(ahead * np.float32(factor), UNREACHABLE).astype(np.int16)


def _typical_switches(database: Database, device: Device) -> Ints:
    """Rows of: from kind, to kind, the step in x and y, and timing. Those of one logic tile."""
    x, y = device.width // 3, device.hard_rows[1] - LONG_SPAN
    tile = database.description[x, y]
    found = database.switches[database.first_switch[tile] : database.first_switch[tile + 1]]

    def kinds(end: str) -> Ints:
        owner = database.description[x + found[f"{end}_x"], y + found[f"{end}_y"]]
        return database.wire_kind[database.first_wire[owner] + found[f"{end}_wire"]]

    steps = [found[f"to_{axis}"] - found[f"from_{axis}"] for axis in "xy"]
    table = np.stack([kinds("from"), kinds("to"), *steps, found["timing"]])
    return table[:, (table[0] >= 0) & (table[0] < FIRST_PIN) & (table[1] >= 0)]


def _least(switches: Ints, cost: Floats) -> Floats:
    """Searches backwards from one node that stands for all pins of the middle tile."""
    source, driven, step_x, step_y = switches[:4, :, None]
    x, y = np.indices((SIDE, SIDE)).reshape(2, -1)
    to_x, to_y = x + step_x, y + step_y
    goal = SIDE * SIDE * FIRST_PIN
    is_pin = driven >= FIRST_PIN
    inside = (np.minimum(to_x, to_y) >= 0) & (np.maximum(to_x, to_y) < SIDE)
    kept = np.where(is_pin, (to_x == RADIUS) & (to_y == RADIUS), inside)
    tails = ((x * SIDE + y) * FIRST_PIN + source)[kept]
    heads = np.where(is_pin, goal + driven, (to_x * SIDE + to_y) * FIRST_PIN + driven)[kept]
    # A sparse graph has no edge of length zero.
    lengths = np.broadcast_to(cost[:, None] + 0.01, kept.shape)[kept]
    size = goal + len(PRICE)
    graph = coo_array((lengths, (heads, tails)), shape=(size, size)).tocsr()
    least = dijkstra(graph, indices=np.arange(goal, size), min_only=True)
    return least[:goal].reshape(SIDE, SIDE, FIRST_PIN).astype(np.float32)
