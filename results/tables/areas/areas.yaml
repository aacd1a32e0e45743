# The areas that the manual quotes.
until: synth
targets: [ecp5-85k]
groups:
  # docs/interfaces.md
  - designs:
      - sha2-256:gmu
      - sha2-256:gmu,interface=fifo,overlap=all
      - luffa-256:smh
      - luffa-256:smh,interface=fifo,overlap=all
      - keccak-512:gmu
      - keccak-512:gmu,interface=axis,width=32,overlap=all
  # docs/register-bus.md
  - designs:
      - fips202:interface=axis,width=32
      - fips202:interface=axi-lite,wipe=all
      - fips202:interface=wishbone
  # docs/hashes/keccak.md
  - designs: ["sha3-256:state=ram,fold=all"]
    targets: [ecp5-85k, virtex5]
