"""Drives cores in simulation, reads vector files and counts cycles."""
