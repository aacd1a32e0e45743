# The three compact Luffa-256 cores of Mikami et al., and the small cores on an iCE40.
groups:
  - designs:
      - hash: luffa-256
        preset: [one-step, half-step, six-sbox]
    targets: [virtex5, osu018]
  - designs: [luffa-256:six-sbox, sha3-256:fold=32]
    targets: [ice40-hx8k]
