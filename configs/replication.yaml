# Two ways to double a pipeline of two stages: a second copy, or a second round.
# Copies need a core that can pause; unrolling is tried on the circuit of Akin et al., which cannot.
designs:
  - {hash: [keccak-r2-256, luffa-256], stages: 2, copies: [1, 2]}
  - {hash: [keccak-r2-256, luffa-256], stages: 2, pauses: no}
  - {hash: [keccak-r2-256, luffa-256], unroll: 2, stages: 4, pauses: no}
targets: [ecp5-85k]
seeds: 3
