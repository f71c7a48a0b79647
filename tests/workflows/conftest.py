import pytest

from scripts.canvas import Workflow


@pytest.fixture
def flow():
    with Workflow() as workflow:
        yield workflow
