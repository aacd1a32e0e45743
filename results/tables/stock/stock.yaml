# Yosys and nextpnr at their defaults, for docs/performance.md.
designs:
  - hash: [keccak-r2-256, luffa-256]
    preset: [smh, mmh]
targets: [ecp5-85k]
recipe: stock
placer: stock
