"""The results in this repository, as a reader of the docs would use them."""

from pathlib import Path

import pytest

from sha3hw import load_results
from sha3hw.report import findings
from sha3hw.report.formats import FORMATS
from sha3hw.report.styles import STYLES

ROOT = Path(__file__).resolve().parents[2]
SWEEPS = sorted(path.parent.name for path in ROOT.glob("results/*/results.json"))
OWN_STYLES = {"gmu": ["gmu-ratio"], "mikami": ["mikami"], "provelengios": ["provelengios"]}


@pytest.mark.parametrize("sweep", SWEEPS)
def test_each_sweep_renders_in_its_styles(sha3hw, sweep):
    folder = ROOT / "results" / sweep
    assert sha3hw("report", folder) == (folder / "table2.md").read_text(encoding="utf-8")
    for style in ["akin-2", "akin-1", "tillich", "gmu-time", *OWN_STYLES.get(sweep, [])]:
        for name in FORMATS:
            assert sha3hw("report", folder, "--style", style, "--format", name, "--published")


@pytest.mark.parametrize("style", STYLES)
def test_each_style_typesets_its_papers_results(sha3hw, typeset, style):
    sweep = {"akin-2": "targets", "akin-1": "tillich"}.get(style, style.partition("-")[0])
    folder = ROOT / "results" / sweep
    source = sha3hw("report", folder, "--style", style, "--format", "latex", "--published")
    assert ("Luffa" if style == "mikami" else "Keccak") in typeset(source)


def test_the_readme_repeats_the_committed_figures():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for row in load_results(ROOT / "results" / "mmh").itertuples():
        assert f"| {row.algorithm} | {row.method} | {row.mhz:.1f} | " in readme
        assert f" | {row.area:,.0f} | {row.throughput_gbps:.2f} | {row.efficiency:.2f} |" in readme


@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.stem)
def test_each_config_has_results_from_todays_cores_and_flow(sha3hw, config):
    folder = ROOT / "results" / config.stem
    assert "all up to date" in sha3hw("sweep", config, "--out", folder, "--check-stale")


def test_the_findings_are_those_of_the_committed_results():
    page = ROOT / "docs" / "findings.md"
    rebuilt = findings.updated(page, findings.markdown_page(ROOT / "results"))
    hint = "run `sha3hw findings results --update docs/findings.md`"
    assert page.read_text(encoding="utf-8") == rebuilt, hint
