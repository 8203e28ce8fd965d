import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of footage, labels and models that lies beside the checkout."""
    if not SHARED.is_dir():
        stop = pytest.fail if os.environ.get("CASTVIEWER_REQUIRE_SHARED") else pytest.skip
        stop("needs the footage and models in ../shared")
    return SHARED
