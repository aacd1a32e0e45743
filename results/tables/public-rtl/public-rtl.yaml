# Our cores that have the function and interface of those in theirs.csv: see docs/performance.md.
designs:
  - keccak-r2-256:gmu,interface=fifo
  - luffa-256:smh,interface=fifo,buffer=yes
  - bmw-256:gmu,interface=fifo,io_ratio=8
  - keccak-512:gmu,interface=axis,width=32,overlap=no
  - keccak-512:gmu,interface=axis,overlap=no
  - keccak-r2-256:gmu
targets: [ecp5-85k]
seeds: 3
