"""A job with the network that meets it: the content of `network.json`."""

import json
import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import SerializeAsAny, ValidationError, field_validator

from oschw.errors import InputError
from oschw.names import name_fault
from oschw.networks import KINDS, Network, network_class
from oschw.networks.agreement import disagreements
from oschw.networks.controls import Sequencer, control_cells, mix, settled, step_bounds
from oschw.records import Floats, Integers, Record, explain
from oschw.spec import Hdl, Job
from oschw.stages import AnyStage

FORMAT = 1
FILE_NAME = "network.json"


@dataclass(frozen=True)
class Error:
    """How far one channel is from its target, in the file's units and in LSBs."""

    max_error: float
    max_error_lsb: float
    mean_error: float
    mean_error_lsb: float


class Design(Record):
    format: int = FORMAT
    name: str
    command: str
    """The command line that makes this design."""
    hdl: Hdl = "verilog"
    stage: AnyStage | None = None
    network: SerializeAsAny[Network]
    job: Job

    @field_validator("name")
    @classmethod
    def _is_legal(cls, name: str) -> str:
        if fault := name_fault(name):
            raise ValueError(f"{name!r} is {fault}")
        return name

    @field_validator("command")
    @classmethod
    def _is_a_command(cls, command: str) -> str:
        shlex.split(command)  # its error names an open quote
        return command

    @field_validator("network", mode="before")
    @classmethod
    def _of_its_kind(cls, network: Any) -> Any:
        if isinstance(network, Network):
            return network
        if not isinstance(network, dict) or network.get("kind") not in KINDS:
            raise ValueError(f"its kind must be one of {', '.join(KINDS)}")
        return network_class(network["kind"]).model_validate(network)

    @cached_property
    def played(self) -> Integers:
        """What the network gives in one period, before any control."""
        return self.network.play(self.job.network_job)

    @cached_property
    def patterns(self) -> tuple[Integers, ...]:
        """One period of each pattern as the core plays it, with the controls at rest."""
        if self.job.inner is None:
            return (self.played,)
        return tuple(settled(self.job, self.played, p) for p in range(len(self.job.targets)))

    @property
    def codes(self) -> Integers:
        """What the core plays in one period, (samples, channels): its first pattern."""
        return self.patterns[0]

    @cached_property
    def reference(self) -> Floats:
        """The floating-point counterpart of `codes`."""
        values = self.network.reference(self.job.network_job)
        return values if self.job.inner is None else settled(self.job, values, 0)

    def playback(self, samples: int) -> Integers:
        """The first samples after a reset or a trigger, at resting inputs. Fewer if it ends."""
        job = self.job
        if job.controls is None or job.inner is None:
            count = samples if job.periodic else min(samples, job.samples)
            return self.codes[np.arange(count) % job.samples]
        states = Sequencer(job).run(repeat(job.controls.resting, samples))
        return mix(job, self.played, list(states))

    @property
    def settling(self) -> int:
        """The samples at the start of `playback` that ramp in from the park value."""
        controls = self.job.controls
        return controls.ramp if controls and controls.park is not None else 0

    @cached_property
    def step_bounds(self) -> Integers:
        """For a core with control inputs: the most LSBs between two samples, by channel."""
        return step_bounds(self.job, self.played)

    @property
    def meets_tolerance(self) -> bool:
        return self.first_miss() is None

    def first_miss(self) -> str | None:
        """A sample that is outside its tolerance or its word, if there is one."""
        for target, codes in zip(self.job.targets, self.patterns, strict=True):
            low, high = self.job.replace(target=target).bounds
            for sample, index in np.argwhere((codes < low) | (codes > high))[:1]:
                channel, code = self.job.channels[index], codes[sample, index]
                where = f"at sample {sample}, {channel.name}"
                if int(max(code, ~code)).bit_length() >= self.job.bits:
                    return f"{where} has the code {code}, which {self.job.bits} bits cannot hold"
                value = self.job.to_values(codes[sample])[index]
                return (
                    f"{where} is {value:.6g}, and must be within "
                    f"{channel.tolerance:.4g} of {target[sample, index]:.6g}"
                )
        return None

    @property
    def description(self) -> list[str]:
        job = self.job
        bits = sum(target.size for target in job.targets) * job.bits
        rival = f"A table of every sample would hold {bits:,} bits."
        return [*self.network.describe(job.network_job), rival]

    @property
    def cells(self) -> float:
        """An estimate of the core's iCE40 logic cells."""
        return self.network.cells(self.job.network_job) + control_cells(self.job)

    @property
    def clocks(self) -> int:
        """The most clocks that the core takes for a sample."""
        job, clocks = self.job, self.network.clocks(self.job.network_job)
        if job.controls is None or job.inner is None:
            return clocks + (0 if self.network.serial else job.beats - 1)
        return job.controls.most_steps * clocks + job.controls.work(len(job.channels), job.beats)

    def errors(self) -> list[Error]:
        """Each channel's error, over all patterns."""
        wanted = self.job.to_codes(np.vstack(self.job.targets))
        difference = np.vstack(self.patterns) - wanted
        worst, mean = np.abs(difference).max(axis=0).tolist(), difference.mean(axis=0).tolist()
        return [
            Error(w * channel.scale, w, m * channel.scale, m)
            for channel, w, m in zip(self.job.channels, worst, mean, strict=True)
        ]

    def to_json(self) -> str:
        """Indented, but with each list of numbers on one line."""
        text = json.dumps(self.model_dump(mode="json"), indent=1)
        numbers = r"(?m)\[\n([-+.,\deE\s]*)\](?=,?$)"
        return re.sub(numbers, lambda found: f"[{' '.join(found[1].split())}]", text) + "\n"

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a `network.json`, or the one in a folder."""
        path = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
        try:
            content = json.loads(path.read_bytes())
        except OSError as error:
            raise InputError(
                f"{path}: {error.strerror}; `oschw build` and `oschw fit` write a {FILE_NAME}"
            ) from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not JSON: {error}") from error
        found = content.get("format") if isinstance(content, dict) else None
        if not isinstance(found, int):
            raise InputError(f"{path} has no format version; `oschw fit` writes a {FILE_NAME}")
        if found != FORMAT:
            raise InputError(
                f"{path} has format {found}, and this oschw reads {FORMAT}; upgrade it"
            )
        try:
            design = cls.model_validate(content)
            if fault := next(disagreements(design), None):
                raise InputError(f"{fault}; build it again with the options that you want")
            design.errors()
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except ValidationError as error:
            raise InputError(f"{path}: {explain(error)}") from error
        except (ValueError, IndexError, OverflowError) as error:
            raise InputError(f"{path}: its network does not belong to its job ({error})") from error
        return design
