"""The stages that give a voltage, and the one that only paces."""

import math
from fractions import Fraction
from typing import ClassVar, Literal

from pydantic import Field

from oschw.quantities import hertz
from oschw.stages.base import Stage


class Paced(Stage):
    kind: Literal["paced"] = "paced"

    @property
    def pins(self) -> dict[str, int | None]:
        return {"sample_data": self.channels * self.bits, "sample_update": None}

    def describe(self) -> list[str]:
        return [
            f"sample_data holds {self.channels} x {self.bits} bits, signed, the first channel in "
            "the low bits.",
            "sample_update is high for the first clock of each sample.",
        ]


class Parallel(Stage):
    kind: Literal["parallel"] = "parallel"

    @property
    def pins(self) -> dict[str, int | None]:
        return {"dac_data": self.channels * self.bits, "dac_clk": None}

    @property
    def strobes(self) -> int:
        return 2

    def describe(self) -> list[str]:
        return [
            f"dac_data holds {self.channels} x {self.bits} bits in offset binary, the first "
            "channel in the low bits.",
            "It changes as dac_clk falls, and dac_clk rises half a sample later.",
        ]


class Pdm(Stage):
    kind: Literal["pdm"] = "pdm"

    @property
    def pins(self) -> dict[str, int | None]:
        return {"pdm": self.channels, "pdm_update": None}

    def describe(self) -> list[str]:
        return [
            f"Each pdm pin is a first-order sigma-delta stream at {hertz(self.clock)}, high for "
            f"code + {1 << self.bits - 1} of every {1 << self.bits} clocks.",
            "pdm_update is high for the first clock of each sample.",
        ]


class Pwm(Stage):
    kind: Literal["pwm"] = "pwm"

    @property
    def carrier(self) -> int:
        """The clocks in one period of the carrier."""
        return 1 << self.bits

    @property
    def pins(self) -> dict[str, int | None]:
        return {"pwm": self.channels, "pwm_update": None}

    @property
    def jitter(self) -> Fraction:
        return self.carrier * (1 - Fraction(1, (self.period / self.carrier).denominator))

    def clocks_needed(self, core: int) -> int:
        return -(-core // self.carrier) * self.carrier

    def clocks_left(self) -> int:
        return self.period // self.carrier * self.carrier

    def describe(self) -> list[str]:
        return [
            f"Each pwm pin is high for the first code + {self.carrier // 2} of every "
            f"{self.carrier} clocks: a carrier of {self.clock / self.carrier:.5g} Hz.",
            "A new sample waits for the carrier's next period, and pwm_update is high for the "
            "first clock of that one.",
        ]


class Spi(Stage):
    """Microchip's MCP4922 and its kin: two channels to a chip, and one strobe for all chips."""

    kind: Literal["spi"] = "spi"
    bits: int = Field(ge=2, le=12)
    serial: ClassVar[bool] = True
    DATA_BITS: ClassVar[int] = 12
    STEP_SECONDS: ClassVar[float] = 50e-9
    """One step outlasts every setup and hold time of the datasheet, and two its LDAC pulse."""

    @property
    def chips(self) -> int:
        return -(-self.channels // 2)

    @property
    def step(self) -> int:
        """The clocks in half a period of spi_sck."""
        return math.ceil(round(self.clock * self.STEP_SECONDS, 9))

    @property
    def busy(self) -> int:
        """The clocks of a sample that go to the LDAC pulse and to 16 bits for each channel."""
        return (2 + 34 * self.channels) * self.step + self.channels + 1

    @property
    def pins(self) -> dict[str, int | None]:
        return {"spi_cs_n": self.chips, "spi_sdi": None, "spi_sck": None, "spi_ldac_n": None}

    def clocks_needed(self, core: int) -> int:
        return self.busy + core

    def clocks_left(self) -> int:
        return int(self.period) - self.busy

    def describe(self) -> list[str]:
        return [
            f"SPI mode 0 at {self.clock / self.step / 2e6:.4g} MHz for {self.chips} x MCP4922, "
            "with a gain of 1 and an unbuffered reference.",
            "Channel 2k is output A of the chip on spi_cs_n[k], and channel 2k + 1 its output B. "
            "All outputs change as spi_ldac_n falls.",
        ]


class I2s(Stage):
    kind: Literal["i2s"] = "i2s"

    @property
    def slot(self) -> int:
        """The bit clocks in each half of a frame."""
        return 16 if self.bits <= 16 else 32

    @property
    def lines(self) -> int:
        return -(-self.channels // 2)

    @property
    def pins(self) -> dict[str, int | None]:
        return {"i2s_ws": None, "i2s_sck": None, "i2s_sd": self.lines}

    @property
    def strobes(self) -> int:
        return 4 * self.slot

    def nearest_period(self, core: int) -> Fraction:
        """Halves of one and of two clocks would break the 35% that I2S asks of each."""
        period = super().nearest_period(core)
        if self.strobes < period < 2 * self.strobes:
            faster = core <= self.strobes and period < Fraction(4, 3) * self.strobes
            return Fraction(self.strobes if faster else 2 * self.strobes)
        return period

    def describe(self) -> list[str]:
        return [
            f"Philips I2S with {self.bits}-bit words in {self.slot}-bit slots, and i2s_sck at "
            f"{hertz(2 * self.slot * self.rate)}.",
            "i2s_sd[k] carries channel 2k on the left and channel 2k + 1 on the right; a last "
            "channel with no partner plays on both. With no sample to send it is silent.",
        ]
