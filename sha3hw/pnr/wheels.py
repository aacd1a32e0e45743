"""Where nextpnr's wheels keep their data."""

import importlib.util
from pathlib import Path

from .settings import Unplaceable


def shared_files(architecture: str) -> Path:
    package = f"yowasp-nextpnr-{architecture}"
    wheel = importlib.util.find_spec(package.replace("-", "_"))
    if not wheel or not wheel.origin:
        raise Unplaceable(f"the chip database is missing: pip install {package}")
    return Path(wheel.origin).parent / "share"
