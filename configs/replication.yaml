# Three ways to have two or four messages in flight: copies, unrolling and pipelining.
designs:
  - hash: [keccak-r2-256, luffa-256]
    stages: [1, 2]
  - hash: [keccak-r2-256, luffa-256]
    copies: 2
  - hash: [keccak-r2-256, luffa-256]
    unroll: 2
    stages: 2
  - luffa-256:stages=2,copies=2
  - luffa-256:unroll=2,stages=4
targets: [ecp5-85k]
