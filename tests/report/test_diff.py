import pytest

from sha3hw.report.diff import compare
from sha3hw.report.selection import Selection
from tests.report.synthetic import failed, point, results, six, stored

NAME = "luffa-256:smh"
SEEDS = [95.0, 100.0, 105.0]


def change(before, after, tolerance=0):
    [found] = compare(Selection.of(results(before)), Selection.of(results(after)), tolerance)
    return found.verdict, "; ".join(found.remarks)


@pytest.mark.parametrize(
    ("after", "verdict", "remark"),
    [
        (point(NAME, mhz=[90.0, 92.0, 93.0]), "neutral", "frequency within the seeds' spread"),
        (point(NAME, mhz=[80.0, 85.0, 86.0]), "regression", "slower beyond the seeds' spread"),
        (point(NAME, mhz=120.0), "improvement", "faster beyond the seeds' spread"),
        (point(NAME, 1001, SEEDS), "regression", "more area"),
        (point(NAME, 900, SEEDS), "improvement", "less area"),
        (point(NAME, mhz=SEEDS, latency=26), "regression", "more time per block"),
        (point(NAME, mhz=None), "regression", "ok → area-only"),
        (failed(NAME, "wrong-digest"), "regression", "ok → wrong-digest"),
        (None, "removed", ""),
    ],
)
def test_verdicts(after, verdict, remark):
    found, remarks = change([point(NAME, mhz=SEEDS)], [after] if after else [])
    assert found == verdict
    assert remarks.startswith(remark)


def test_one_seed_has_no_spread_and_a_tolerance_stands_in():
    before, after = [point(NAME, mhz=100.0)], [point(NAME, mhz=98.0)]
    assert change(before, after) == ("regression", "slower (one seed: spread unknown)")
    assert change(before, after, tolerance=3)[0] == "neutral"


def test_a_new_point_that_fails_is_a_regression():
    assert change([], [point(NAME)])[0] == "added"
    assert change([], [failed(NAME, "wrong-digest")])[0] == "regression"


def test_exit_status(sha3hw, tmp_path):
    good = stored(tmp_path / "good", six())
    bad = stored(tmp_path / "bad", [*six()[1:], failed("keccak-r2-256:smh", area=2000)])
    assert "0 of 6 points changed" in sha3hw("diff", good, good, "--fail-on-regression")
    assert "router stopped converging" in sha3hw("diff", good, bad)
    assert "1 regression." in sha3hw("diff", good, bad, "--fail-on-regression", status=1)
    assert "improvement" in sha3hw("diff", bad, good, "--fail-on-regression")
