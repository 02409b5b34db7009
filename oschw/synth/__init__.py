"""Yosys and nextpnr: cells, clock rates and bitstreams."""

from oschw.synth.flow import Measurement, measure
from oschw.synth.folders import synthesize
from oschw.synth.results import Synthesis

__all__ = ["Measurement", "Synthesis", "measure", "synthesize"]
