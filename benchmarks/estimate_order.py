"""Sets the estimated 7-series frequencies of the 14 candidates beside routed ECP5 ones."""

import sys
import tempfile
from pathlib import Path

from scipy.stats import spearmanr

from sha3hw import Design, load_results
from sha3hw.flow import parse_target, stages

ROUTED = Path(__file__).resolve().parents[1] / "results" / "field-mmh"


def main() -> None:
    rows = load_results(ROUTED).query("preset == 'smh' and hash != 'sha2-256'")
    target, estimates = parse_target("artix7"), []
    print(f"{'':24} {'levels':>6} {'estimate':>8} {'routed':>7}", file=sys.stderr)
    for row in rows.itertuples():
        with tempfile.TemporaryDirectory() as work:
            circuit = Design.parse(row.design).circuit()
            found = stages.synthesise(circuit, target, "default", Path(work)).resources
        estimates.append(found.mhz_estimate)
        figures = f"{found.logic_levels:6} {found.mhz_estimate:8.1f} {row.mhz:7.1f}"
        print(f"{row.design:24} {figures}", file=sys.stderr)
    print(
        f"Over {len(rows)} candidates, the rank correlation of the estimate with the routed ECP5 "
        f"frequency is {spearmanr(estimates, rows['mhz']).statistic:.2f}."
    )


if __name__ == "__main__":
    main()
