"""Design-space exploration for hash hardware."""
