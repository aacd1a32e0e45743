designs:
  - name: My SHA-256
    files: [sha256.v]
    top: sha256
    parameters: {CARRY_SAVE: [0, 1]}
    hash: sha2-256
    interface: block
    byte_order: big
    ports: {clk: clock, rst: ~reset_n}
  - sha2-256

  - name: My Keccak round
    files: [keccak_round.sv]
    top: keccak_round
    hash: sha3-256
    interface: round
  - sha3-256
targets: [ecp5-25k]
