# Table 1 of Tillich et al.: the 14 candidates of round 2 and SHA-256, in 0.18 µm standard cells.
designs:
  - hash:
      [blake-r2-256, bmw-256, cubehash-256, echo-256, fugue-256, groestl-r2-256, hamsi-256,
       jh-r2-256, keccak-r2-256, luffa-256, shabal-256, shavite-256, simd-r1-256, skein256-r2-256,
       skein512-r2-512, sha2-256]
    preset: tillich
targets: [osu018]
