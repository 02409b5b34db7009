"""A network.json of each format still opens whole, and its core still meets its job.

The files in format1/ stay as they were written. Never make them again.
"""

import json
from pathlib import Path

import pytest

from oschw import api
from oschw.networks.design import Design

FILES = Path(__file__).with_name("format1")


def lost(saved, opened, place=""):
    """The places in `saved` that `opened` lacks or has changed. It may have more."""
    if isinstance(saved, dict) and isinstance(opened, dict):
        return [at for key in saved for at in lost(saved[key], opened.get(key), f"{place}.{key}")]
    if isinstance(saved, list) and isinstance(opened, list) and len(saved) == len(opened):
        return [at for pair in zip(saved, opened, strict=True) for at in lost(*pair, f"{place}[]")]
    return [] if saved == opened else [place]


@pytest.mark.parametrize("name", ["gated", "rings", "bank", "servos"])
def test_a_network_of_format_1_opens_whole_and_verifies(name, tmp_path):
    design = Design.load(path := FILES / f"{name}.json")
    assert lost(json.loads(path.read_text()), json.loads(design.to_json())) == []
    assert api.generate(design, output=tmp_path, verify=design.stage is None).design.meets_tolerance
