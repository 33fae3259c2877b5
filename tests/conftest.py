import pytest
from hypothesis import settings

from tests.support import Cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)
