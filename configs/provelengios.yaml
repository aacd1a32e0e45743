# The five Keccak cores of Provelengios et al. Only artix7 has the DSP blocks of the last two, and
# it gives no frequency, so the register in the round is judged on an ECP5.
groups:
  - designs:
      - hash: keccak-512
        preset: [provelengios, provelengios-pip, provelengios-sync, provelengios-dsp, provelengios-dsp2]
    targets: [artix7]
  - designs:
      - hash: keccak-512
        preset: [provelengios, provelengios-pip]
    targets: [ecp5-85k]
