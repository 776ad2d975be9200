import pytest

import courselib as cl


@pytest.fixture(scope="session")
def verdicts():
    return {}


@pytest.fixture(autouse=True)
def one_structure_test_for_each_table(monkeypatch, verdicts):
    """It takes seconds, and the fifth assignment's solution and test both call it."""
    real = cl.structure_test

    def remembered(data):
        if (key := data.to_csv()) not in verdicts:
            verdicts[key] = real(data)
        return verdicts[key]

    monkeypatch.setattr(cl, "structure_test", remembered)
