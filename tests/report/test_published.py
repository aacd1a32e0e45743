"""Each paper's figures must follow from its own frequencies and cycles, or we mistyped one."""

from statistics import geometric_mean

import pytest

from sha3hw.report.published import implementations, on_same_device, printed_table

# paper: (rows, bits counted for each permutation if not the block, Mbit/s in a printed unit)
PAPERS = {
    "akin": (24, None, 1024),
    "tillich": (16, None, 1000),
    "mikami": (12, None, 1),
    "provelengios": (5, 512, 1024),
}


@pytest.mark.parametrize("paper", PAPERS)
def test_throughput_follows_from_frequency_and_cycles(paper):
    count, counted_bits, unit = PAPERS[paper]
    assert len(implementations(paper)) == count
    for row in implementations(paper):
        per_cycle = row.messages_in_flight / row.latency_cycles
        printed = (counted_bits or row.block_bits) * per_cycle * row.mhz / unit
        # Akin rounds frequencies to whole MHz; the smallest figures have two digits.
        tolerance = 0.013 if row.printed_throughput in (0.43, 33) else 0.008
        assert row.printed_throughput == pytest.approx(printed, rel=tolerance), row
        by_rate = row.block_bits * per_cycle * row.mhz / 1000
        assert row.throughput_gbps == pytest.approx(by_rate, rel=tolerance), row


def test_akins_table_1_follows_from_tillichs():
    tillich = {row.algorithm: row for row in implementations("tillich")}  # Skein-512 is the later
    assert len(printed_table("akin-1")) == 14
    misprinted = []
    for printed in printed_table("akin-1"):
        row = tillich[printed["algorithm"]]
        clock, area = 100 / row.mhz, 100_000 / row.area
        for column, scale in (
            ("throughput_gbps", 1),
            ("at_100_mhz", clock),
            ("per_area", area),
            ("at_100_mhz_per_area", clock * area),
        ):
            if abs(float(printed[column]) - row.throughput_gbps * scale) > 0.011:
                misprinted.append((row.algorithm, printed[column]))
    # Tillich's area for Shabal gives 6.06 and 1.89.
    assert misprinted == [("Shabal", "5.98"), ("Shabal", "1.87")]


def test_gmus_overall_is_the_geometric_mean_of_its_families():
    assert len(printed_table("gmu-ratio")) == 14
    misprinted = []
    for row in printed_table("gmu-ratio"):
        ratios = [float(v) for key, v in row.items() if key not in ("hash", "algorithm", "Overall")]
        if abs(float(row["Overall"]) - geometric_mean(ratios)) > 0.007:
            misprinted.append((row["algorithm"], row["Overall"]))
    assert misprinted == [("BMW", "0.37")]  # its seven figures give 0.35


def test_gmus_throughput_has_the_cycles_of_its_hash_time():
    assert len(printed_table("gmu-time")) == 30
    for row in printed_table("gmu-time"):
        [per_block] = [term for term in row["hash_time"].split(" + ") if "N" in term]
        cycles = per_block.partition("·")[0].replace("N", "1")
        assert row["throughput"].endswith("/T" if cycles == "1" else f"/({cycles}·T)"), row


def test_a_figure_is_matched_only_on_its_own_device():
    assert on_same_device("luffa-256:smh", "virtex4").area == 2989
    assert on_same_device("luffa-256:six-sbox", "virtex5").luts == 1077
    assert on_same_device("luffa-256:smh", "ecp5") is None
