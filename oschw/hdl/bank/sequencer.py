"""The counters and the handshake of a shared datapath."""

from dataclasses import dataclass

from myhdl import always, always_comb, block

from oschw.hdl.logic import has_ones
from oschw.hdl.registers import counter
from oschw.hdl.signals import Instances, Wire, flag, wire
from oschw.hdl.stepping import unless_stalled
from oschw.hdl.stream import Stream
from oschw.hdl.wiring import constant, copy
from oschw.networks.bank import Bank
from oschw.networks.bank.network import turns


@dataclass(frozen=True, eq=False)
class Counters:
    """A sample takes one or more turns of the ring, a turn has a slot for each word, and a slot
    takes a clock for each digit of its factor and one more to commit the product."""

    digit: Wire
    slot: Wire
    turn: Wire
    run: Wire
    """This clock counts."""
    commit: Wire
    """It counts, and ends a slot."""
    fresh: Wire
    """It starts a turn."""
    advancing: Wire
    """This turn is the last of its sample, and changes the words."""
    sample_done: Wire
    seed: Wire


def new_counters(bank: Bank) -> Counters:
    last_turn = turns(len(bank.outputs), bank.mixes) - 1
    return Counters(
        wire("digit", bank.digits.bit_length(), "The digit of the factor, the lowest first."),
        wire("slot", (bank.units - 1).bit_length(), "The words that have passed in this turn."),
        wire(
            "turn", max(last_turn.bit_length(), 1), "A turn for each channel, then one to advance."
        ),
        *map(flag, ("run", "commit", "fresh", "advancing", "sample_done", "seed")),
    )


@block
def sequencer(
    clk: Wire, rst: Wire, stream: Stream, now: Counters, ending: Wire, bank: Bank, periodic: bool
) -> Instances:
    """`ending` is read when a sample starts. Reset commits, and ends a turn and a sample."""
    valid, last = stream.valid, stream.last
    run, commit, fresh, turn, seed = now.run, now.commit, now.fresh, now.turn, now.seed
    advancing, sample_done = now.advancing, now.sample_done
    names = "last_digit", "last_slot", "turn_done", "emit", "last_channel", "starting"
    last_digit, last_slot, turn_done, emit, last_channel, starting = map(flag, names)
    last_sample, channels = flag("last_sample"), len(bank.outputs)

    @always_comb
    def end_slot() -> None:
        commit.next = rst or last_digit

    @always_comb
    def end_turn() -> None:
        turn_done.next = rst or (last_digit and last_slot)

    @always_comb
    def end_sample() -> None:
        sample_done.next = rst or (turn_done and advancing)

    @always_comb
    def seed_each_period() -> None:
        seed.next = rst or (sample_done and last_sample)

    @always_comb
    def mix_then_advance() -> None:
        advancing.next = turn == channels
        last_channel.next = turn == channels - 1
        starting.next = fresh and turn == 0
        emit.next = turn_done and turn != channels

    @always_comb
    def sum_while_advancing() -> None:
        starting.next = fresh
        emit.next = turn_done

    @always(clk.posedge)
    def track() -> None:
        fresh.next = turn_done or not run
        if starting:
            last_sample.next = ending

    @always(clk.posedge)
    def play_for_ever() -> None:
        if run:
            valid.next = emit and not rst
            last.next = last_sample and last_channel

    @always(clk.posedge)
    def play_once() -> None:
        if rst:
            valid.next = False
            last.next = False
        elif run:
            valid.next = emit and not last
            last.next = last or (emit and last_sample and last_channel)

    parts = [
        counter(clk, now.digit, run, commit, 0),
        has_ones(last_digit, now.digit, bank.digits),
        counter(clk, now.slot, commit, turn_done, 0),
        has_ones(last_slot, now.slot, bank.units - 1),
    ]
    if bank.mixes:
        parts += [mix_then_advance, counter(clk, turn, turn_done, sample_done, 0)]
    else:
        parts += [sum_while_advancing, constant(advancing, 1), constant(last_channel, 1)]
    playing = (seed_each_period, play_for_ever) if periodic else (copy(seed, rst), play_once)
    return unless_stalled(run, rst, stream), end_slot, end_turn, end_sample, track, playing, parts
