"""Hardware that knows no hash by name."""
