# Are 5, 2 and 18 stages the best depths for the circuits of Akin et al., which cannot pause?
# `stages` balances the cuts, so only the depth differs; akin.yaml has the paper's own cuts.
designs:
  - {hash: keccak-r2-256, stages: [1, 2, 3, 5], pauses: no}
  - {hash: luffa-256, stages: [1, 2, 3, 4], pauses: no}
  - {hash: bmw-256, stages: [1, 12, 18, 24], pauses: no}
targets: [ecp5-85k]
groups:
  # Three seeds near the best depth of each.
  - designs:
      - {hash: keccak-r2-256, stages: [2, 5], pauses: no}
      - {hash: luffa-256, stages: [2, 3, 4], pauses: no}
      - {hash: bmw-256, stages: [12, 18, 24], pauses: no}
    seeds: 3
