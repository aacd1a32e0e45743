# The depths that `sha3hw explore` routed for each candidate, and one stage to compare with.
# Those near the best get more seeds. scripts/best_depths.py writes this file.
designs:
- hash: cubehash-256
  stages: [1, 2]
targets: [ecp5-85k]
