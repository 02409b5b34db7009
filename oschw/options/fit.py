"""The options that steer a fit."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveFloat

from oschw.quantities import items, span
from oschw.records import Record


class FitOptions(Record, title="The fit"):
    network: str = "auto"
    """auto, gated, rings or bank. auto takes the smallest that meets the job."""
    effort: Literal["draft", "normal", "long"] = "normal"
    """How long to search for a smaller core."""
    plain: bool = False
    """Leave the table of levels as a readable case statement, and do not pack it into LUTs."""
    block_ram: bool = False
    """Put the table of levels in block RAM."""
    band: Annotated[tuple[float, float], BeforeValidator(span)] | None = None
    """LOW:HIGH, a bank's allowed frequencies, in cycles per period."""
    family: Literal["free", "harmonics", "reciprocals"] = "free"
    """A bank's frequencies: any, the harmonics k, or the sequence 1/k."""
    norm: Annotated[float, Field(ge=1)] | None = None
    """Fit a bank in this p-norm, and not for the worst case."""
    weights: Annotated[tuple[PositiveFloat, ...], BeforeValidator(items)] | None = None
    """How much each of as many equal parts of the period counts in a bank's norm, such as 1,4,1."""
    gating: Literal["hard", "soft"] = "hard"
    """Whether rings are gated by multiplexers or blended."""
    control: Literal["tree", "ring"] = "tree"
    """Whether rings are selected by a binary tree of rings or by one large ring."""

    def implied_networks(self) -> dict[str, str]:
        """The options given that only one network has, each with that network."""
        owners = dict.fromkeys(("band", "family", "norm", "weights"), "bank")
        owners |= dict.fromkeys(("gating", "control"), "rings")
        fields = FitOptions.model_fields
        return {
            name: kind
            for name, kind in owners.items()
            if getattr(self, name) != fields[name].default
        }
