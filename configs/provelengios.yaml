# The five Keccak cores of Provelengios et al. Only artix7 has the DSP blocks of the last two.
groups:
  - designs:
      - hash: keccak-512
        preset: [provelengios, provelengios-pip, provelengios-sync]
    targets: [ecp5-85k, artix7]
  - designs:
      - hash: keccak-512
        preset: [provelengios-dsp, provelengios-dsp2]
    targets: [artix7]
