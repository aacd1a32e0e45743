"""Two plug-ins for sha3hw."""
