import pytest

from sha3hw.records import CurvePoint
from sha3hw.report import findings, published
from tests.report import synthetic
from tests.report.synthetic import CELLS, point, six, stored


@pytest.fixture
def judge(tmp_path):
    def finding(claim, **sweeps):
        for name, points in sweeps.items():
            stored(tmp_path / name.replace("_", "-"), points)
        everything = [each for topic in findings.topics(tmp_path) for each in topic.findings]
        [found] = [each for each in everything if claim in each.claim]
        return found

    return finding


def test_without_results_every_claim_names_its_config(tmp_path):
    everything = [each for topic in findings.topics(tmp_path) for each in topic.findings]
    assert len(everything) == 18
    for finding in everything:
        assert (finding.verdict, finding.measured) == ("not measured", "")
        assert "configs/" in finding.gap and finding.published


@pytest.mark.parametrize(
    ("claim", "spoiler"),
    [
        ("MMH beats SMH", point("luffa-256:mmh", 9000, 300.0, 16, 2)),
        ("BMW gains most", point("bmw-256:mmh", 60000, 77.0, 18, 18)),
        ("Luffa gains least", point("luffa-256:mmh", 2000, 320.0, 16, 2)),
        ("highest throughput", point("bmw-256:mmh", 12000, 40.0, 18, 18)),
        ("most efficient", point("bmw-256:mmh", 12000, 150.0, 18, 18)),
    ],
)
def test_claims_about_the_six_cores(judge, claim, spoiler):
    others = [core for core in six() if core.design != spoiler.design]
    assert judge(claim, mmh=six()).verdict == "holds"
    assert judge(claim, mmh=[*others, spoiler]).verdict == "does not hold"
    assert judge(claim, mmh=others).verdict == "not measured"


@pytest.mark.parametrize(("mhz", "verdict"), [(490.0, "holds"), (520.0, "does not hold")])
def test_a_depth_is_best_unless_another_is_clearly_better(judge, mhz, verdict):
    deeper = point("luffa-256:smh,stages=3", 4300, mhz, 24, 3)
    assert judge("for Luffa", mmh=six(), pipelining=[deeper]).verdict == verdict


@pytest.mark.parametrize(("area", "verdict"), [(6000, "holds"), (4000, "does not hold")])
def test_flat_efficiency(judge, area, verdict):
    sweeps = {
        "mmh": six(),
        "replication": [
            point(
                "luffa-256:mmh,copies=2", area, 320.0, 16, 4, parameters={"stages": 2, "copies": 2}
            ),
            point("luffa-256:smh,stages=4,unroll=2", area, 320.0, 16, 4),
        ],
    }
    assert judge("Replication", **sweeps).verdict == verdict
    assert judge("Unrolling").verdict == verdict


def gmu_field(bits, **overrides):
    """Cores whose ratios to SHA-2 are GMU's own."""
    ratios = {row["hash"]: float(row["Overall"]) for row in published.printed_table("gmu-ratio")}
    ratios = {name.rpartition("-")[0]: ratio for name, ratio in ratios.items()}
    return [
        point(f"{stem}-{bits}:gmu", mhz=100 * ratio, block_bits=512)
        for stem, ratio in (ratios | {"sha2": 1} | overrides).items()
    ]


def test_gmus_own_figures_confirm_gmu(judge):
    ranking = judge("on FPGAs", gmu=gmu_field(256) + gmu_field(512, luffa=0.9))
    assert ranking.verdict == "holds" and "1.00 over 14" in ranking.measured
    assert judge("beat SHA-256").verdict == judge("beat SHA-512").verdict == "holds"
    assert judge("beat SHA-256", gmu=gmu_field(256, hamsi=1.1)).verdict == "does not hold"


def test_a_partial_field_says_what_is_missing(judge):
    finding = judge("on FPGAs", gmu=[core for core in gmu_field(256) if core.algorithm != "ECHO"])
    assert finding.verdict == "holds, on partial results"
    assert finding.gap == "figures for ECHO-256 from configs/gmu.yaml"


def test_rankings_in_standard_cells(judge):
    field = synthetic.field("tillich", CELLS)
    upside_down = [
        point(core.design, mhz=100 / core.throughput_gbps, target=CELLS, block_bits=512)
        for core in field
    ]
    assert judge("standard cells", tillich=field).verdict == "holds"
    assert judge("standard cells", tillich=upside_down).verdict == "does not hold"
    fast_ends = [
        slow.model_copy(update={"curve": [CurvePoint(area=1, mhz=1000 * fast.throughput_gbps)]})
        for slow, fast in zip(upside_down, field, strict=True)
    ]
    assert judge("standard cells", tillich=fast_ends).verdict == "holds"


@pytest.mark.parametrize(("jh", "verdict"), [(100.0, "holds"), (400.0, "does not hold")])
def test_the_best_candidates_for_mmh(judge, jh, verdict):
    speeds = {"Keccak": 300.0, "Luffa": 300.0, "BMW": 300.0, "JH": jh}
    field = [
        point(core.design, mhz=speeds.get(core.algorithm, 50.0), messages=2, block_bits=512)
        for core in synthetic.field("mmh")
    ]
    assert judge("best candidates", field_mmh=field).verdict == verdict


def test_claims_about_single_hashes(judge):
    assert judge("10 kGE", mikami=synthetic.luffa_presets(CELLS, 11_000)).holds
    assert judge("10 kGE", mikami=synthetic.luffa_presets(CELLS, 15_000)).holds is False
    assert judge("mid-round", provelengios=synthetic.provelengios()).holds
    assert judge("DSP blocks").holds
    assert judge("mid-round", provelengios=synthetic.provelengios(310.0, 1400)).holds is False
    assert judge("DSP blocks").holds is False


def test_update_keeps_the_introduction(sha3hw, tmp_path):
    stored(tmp_path / "mmh", six())
    page = tmp_path / "findings.md"
    page.write_text("# Mine\n")
    assert "no generated part" in sha3hw("findings", tmp_path, "--update", page, status=2)
    page.write_text(f"# Mine\n{findings.MARKER}\nstale")
    sha3hw("findings", tmp_path, "--update", page)
    generated = sha3hw("findings", tmp_path)
    assert page.read_text(encoding="utf-8") == f"# Mine\n{findings.MARKER}\n\n{generated}"
    assert "is one sweep" in sha3hw("findings", tmp_path / "mmh", status=2)
