# Three ways to have two messages in flight: pipelining, copies and unrolling.
designs:
  - hash: [keccak-r2-256, luffa-256]
    stages: [1, 2]
  - hash: [keccak-r2-256, luffa-256]
    copies: 2
  - hash: [keccak-r2-256, luffa-256]
    unroll: 2
    stages: 2
targets: [ecp5-85k]
seeds: 3
