import pytest
from click.testing import CliRunner

from sha3hw.cli import main


@pytest.fixture
def sha3hw():
    """Runs a command, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status == 2 else result.stdout

    return run
