from collections import Counter

import pytest

import backends


@pytest.fixture(params=backends.NAMES)
def backend(request):
    return backends.backend_named(request.param)


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip, where pytest's -rs would print one for each test."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count:5} {reason}")
