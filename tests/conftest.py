from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of recordings and published games beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the recordings in ../shared")
    return SHARED
