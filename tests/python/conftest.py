import pytest

import backends


@pytest.fixture(params=backends.NAMES)
def backend(request):
    return backends.backend_named(request.param)
