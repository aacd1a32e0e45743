# Table 2 of Akin et al.: Keccak, Luffa and BMW, each for one message and for several.
designs:
  - hash: [keccak-r2-256, luffa-256, bmw-256]
    preset: [smh, mmh]
targets: [ecp5-85k]
seeds: 1
