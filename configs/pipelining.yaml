# Are 5, 2 and 18 stages the best depths? Cuts are balanced here; mmh.yaml has the paper's own.
designs:
  - hash: keccak-r2-256
    stages: [1, 2, 3, 4, 5]
  - hash: luffa-256
    stages: [1, 2, 3]
  - hash: bmw-256
    stages: [1, 9, 18, 36]
targets: [ecp5-85k]
