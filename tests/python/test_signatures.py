"""The written functions keep to the core's signatures."""

import inspect

import amasia
import pytest
from amasia import _native

# These depend on the samples' type, so the functions ask for them or work them out.
ASKED = {("bilateral", "sigma_range"), ("convert", "high")}


@pytest.mark.parametrize("name", sorted(set(_native.signatures()) - {"grey", "measure"}))  # whose arrays decide
def test_a_function_has_its_signatures_parameters_and_defaults(name: str) -> None:
    assert name in amasia.__all__
    _, *written = inspect.signature(getattr(amasia, name)).parameters.values()
    assert [(one.name.rstrip("_"), one.default) for one in written if one.kind != one.KEYWORD_ONLY] == [
        (word, None if (name, word) in ASKED else default) for word, _, default in _native.signatures()[name]
    ]
