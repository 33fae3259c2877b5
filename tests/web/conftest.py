import pytest

from tests.web.contest import shared_contest
from tests.web.hosted import serving


@pytest.fixture(scope="session")
def contest(tmp_path_factory):
    return shared_contest(tmp_path_factory)


@pytest.fixture(scope="session")
def site(contest):
    with serving(contest.cli) as server:
        yield server
