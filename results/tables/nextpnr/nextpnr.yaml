# nextpnr's placer where ours is the default, for docs/placer.md.
designs: [keccak-r2-256, luffa-256]
targets: [nexus-40, gowin-gw2a18]
placer: nextpnr
