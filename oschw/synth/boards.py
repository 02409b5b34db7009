"""Boards, and which of their pins a design gets. The pin numbers are those of amaranth-boards and
litex-boards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from oschw.errors import UnmetError
from oschw.hdl.wrappers.pins import Input

ON_BUTTONS = ("trigger", "park", "pattern")
"""The controls that get a button while there is one, in this order."""


@dataclass(frozen=True)
class Site:
    pin: str
    label: str
    """As printed on the board."""
    pull: Literal["UP", "DOWN", "NONE"] = "NONE"
    standard: str = "LVCMOS33"


@dataclass(frozen=True)
class Board:
    part: str
    clock: float
    oscillator: Site
    reset: Site
    """A button that is low when pressed."""
    buttons: tuple[Site, ...]
    header: tuple[Site, ...]
    load: str


def _pmod(name: str, pins: str) -> Iterator[Site]:
    places = (1, 2, 3, 4, 7, 8, 9, 10)
    return (Site(pin, f"{name}.{n}") for n, pin in zip(places, pins.split(), strict=True))


def _numbered(prefix: str, first: int, pins: str) -> Iterator[Site]:
    return (Site(pin, f"{prefix}{n}") for n, pin in enumerate(pins.split(), first))


BOARDS = {
    "icebreaker": Board(
        part="up5k",
        clock=12e6,
        oscillator=Site("35", "12 MHz"),
        reset=Site("10", "uButton", "UP"),
        buttons=tuple(replace(s, pull="DOWN") for s in _numbered("BTN", 1, "20 19 18")),
        header=(
            *_pmod("PMOD1A", "4 2 47 45 3 48 46 44"),
            *_pmod("PMOD1B", "43 38 34 31 42 36 32 28"),
        ),
        load="iceprog",
    ),
    "ulx3s": Board(
        part="lfe5u-85f",
        clock=25e6,
        oscillator=Site("G2", "25 MHz"),
        reset=Site("D6", "PWR", "UP"),
        buttons=tuple(replace(s, pull="DOWN") for s in _numbered("B", 1, "R1 T1 R18 V1 U1 H16")),
        header=(  # 11 to 17 are shared with the ESP32 and the ADC
            *_numbered("GP", 0, "B11 A10 A9 B9 A7 C8 C6 A6 A4 A2 C4"),
            *_numbered("GN", 0, "C11 A11 B10 C10 A8 B8 C7 B6 A5 B1 B4"),
            *_numbered("GP", 18, "H18 F17 D18 C18 B15 B17 C16 D14 B13 D13"),
            *_numbered("GN", 18, "H17 G18 E17 D17 C15 C17 D16 E14 C13 E13"),
        ),
        load="openFPGALoader -b ulx3s",
    ),
    "tangnano9k": Board(
        part="gw1nr-9",
        clock=27e6,
        oscillator=Site("52", "27 MHz"),
        reset=Site("4", "S1", "UP", "LVCMOS18"),
        buttons=(Site("3", "S2", "UP", "LVCMOS18"),),
        header=tuple(  # those at 3.3 V that neither HDMI nor the configuration port uses
            Site(str(pin), f"header {pin}")
            for pin in (25, 26, 27, 28, 29, 30, 33, 34, 40, 35, 41, 42, 51, 53, 48, 49, 31, 32)
        ),
        load="openFPGALoader -b tangnano9k",
    ),
}


def bit_names(port: str, bits: int) -> list[str]:
    return [port] if bits == 1 else [f"{port}[{index}]" for index in range(bits)]


def assign(
    name: str, inputs: Sequence[Input], outputs: dict[str, int]
) -> tuple[list[Input], dict[str, Site]]:
    """The inputs that get pins, and each port's site. A control with no room stays at rest."""
    board = BOARDS[name]
    wanted = [bit for port, bits in outputs.items() for bit in bit_names(port, bits)]
    if len(wanted) > len(board.header):
        raise UnmetError(
            f"the design has {len(wanted)} outputs, and the {name} has {len(board.header)} free "
            "pins; build with fewer --columns or --bits, or place them yourself with --pins"
        )
    reset, *controls = inputs
    wired = [replace(reset, low=True)]
    sites = {"clk": board.oscillator, "rst_n": board.reset}
    sites |= dict(zip(wanted, board.header, strict=False))
    buttons, header = list(board.buttons), [replace(s, pull="UP") for s in board.header]
    del header[: len(wanted)]
    first = {control: place - len(ON_BUTTONS) for place, control in enumerate(ON_BUTTONS)}
    for control in sorted(controls, key=lambda each: first.get(each.name, 0)):
        pressed = control.name in first and control.bits <= len(buttons)
        free = buttons if pressed else header
        if control.bits <= len(free):
            settles = pressed or control.name != "trigger"
            wired.append(replace(control, low=free[0].pull == "UP", relative=True, settles=settles))
            sites |= {bit: free.pop(0) for bit in bit_names(wired[-1].port, control.bits)}
    return wired, sites
