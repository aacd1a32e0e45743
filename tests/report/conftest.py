import shutil
import subprocess

import pytest
from click.testing import CliRunner

from sha3hw.cli import main
from tests.conftest import require


@pytest.fixture
def sha3hw():
    """Runs a command, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status == 2 else result.stdout

    return run


@pytest.fixture
def typeset(tmp_path):
    require(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex or pdftotext")

    def run(source):
        (tmp_path / "paper.tex").write_text(source, encoding="ascii")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert log.returncode == 0, log.stdout[-2000:]
        assert "Float too large" not in log.stdout and "Overfull" not in log.stdout, log.stdout
        return subprocess.check_output(
            ["pdftotext", "-raw", "paper.pdf", "-"], cwd=tmp_path
        ).decode()

    return run
