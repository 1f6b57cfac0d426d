import pytest

from bskywordle.collectors.files.posts import read_shares
from bskywordle.collectors.files.report import ReadReport


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name that says nothing of the format."""

    def save(content):
        path = tmp_path / "input"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def report():
    return ReadReport()


@pytest.fixture
def read(saved, report):
    return lambda content: list(read_shares(saved(content), report))
