# The question of Akin et al., put to all 14 candidates and SHA-256: who gains from pipelining?
designs:
  - hash:
      [sha2-256, blake-r2-256, bmw-256, cubehash-256, echo-256, fugue-256, groestl-r2-256,
       hamsi-256, jh-r2-256, keccak-r2-256, luffa-256, shabal-256, shavite-256, simd-256,
       skein256-r2-256]
    preset: [smh, mmh]
targets: [ecp5-85k]
groups:
  # Only for these two is the core behind GMU's FIFOs not `smh`.
  - designs: [keccak-r2-256:gmu, luffa-256:gmu]
  # Three seeds for SHA-256 and its neighbours, and for the one rival of Akin's three on their circuit.
  - designs: [sha2-256:smh, cubehash-256:smh, hamsi-256:smh, "cubehash-256:mmh,pauses=no"]
    seeds: 3
