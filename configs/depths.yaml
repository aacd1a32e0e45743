# The depths that `sha3hw explore` routed for each candidate, and one stage to compare with.
# Those near the best get more seeds. scripts/best_depths.py writes this file.
designs:
- hash: blake-r2-256
  stages: [1, 3, 4, 5, 6]
- hash: bmw-256
  stages: [1, 23, 24, 25, 29]
- hash: cubehash-256
  stages: [1, 2]
- hash: echo-256
  stages: [1, 4, 5, 6, 7]
- hash: fugue-256
  stages: [1, 4, 6, 7, 8]
- hash: groestl-r2-256
  stages: [1, 2, 3, 4]
- hash: hamsi-256
  stages: [1, 2, 3]
- hash: jh-r2-256
  stages: [1, 2, 3, 4]
- hash: keccak-r2-256
  stages: [1, 2, 4]
- hash: luffa-256
  stages: [1, 3, 4, 5]
- hash: sha2-256
  stages: [1, 2, 4]
- hash: shabal-256
  stages: [1, 2]
- hash: shavite-256
  stages: [1, 2, 3, 4, 5]
- hash: simd-256
  stages: [1, 5, 6, 7, 8]
- hash: skein256-r2-256
  stages: [1, 5, 6, 10, 11]
targets: [ecp5-85k]
groups:
- designs:
  - hash: blake-r2-256
    stages: [5, 6]
  - hash: bmw-256
    stages: [23, 24, 25, 29]
  - hash: echo-256
    stages: [4, 5, 6, 7]
  - hash: fugue-256
    stages: [4, 6, 7, 8]
  - hash: groestl-r2-256
    stages: [2, 3, 4]
  - hash: hamsi-256
    stages: [2, 3]
  - hash: jh-r2-256
    stages: [2, 3]
  - hash: luffa-256
    stages: [3, 4, 5]
  - hash: sha2-256
    stages: [1, 2, 4]
  - hash: shabal-256
    stages: [1, 2]
  - hash: simd-256
    stages: [6, 7, 8]
  - hash: skein256-r2-256
    stages: [5, 6, 10, 11]
  seeds: 3
