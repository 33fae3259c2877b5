import pytest

from hansa.referee import Slot


@pytest.fixture(scope="module")
def slot():
    """Shared, so that the steady bots stay warm and each test shows that a slot outlives faults."""
    with Slot(sandboxed=True) as slot:
        yield slot


@pytest.fixture(scope="module", params=[True, False], ids=["sandboxed", "unsandboxed"])
def either_slot(request):
    with Slot(sandboxed=request.param) as slot:
        yield slot
