"""What the page shows of a bank."""

from typing import Any

from oschw.networks.bank import Bank
from oschw.networks.bank.oscillator import signed_bits
from oschw.quantities import hertz
from oschw.spec import Job


def picture(network: Bank, job: Job) -> dict[str, Any]:
    widths = [signed_bits(word) for word in network.words(job.samples)]
    if network.schedule == "shared":
        widths = [max(widths)] * len(widths)
    tapped = [{tap.word // 2 for tap in output.taps} for output in network.outputs]
    oscillators = [
        {
            "cycles": cycles,
            "hertz": hertz(cycles * job.rate / job.samples, 6) if job.rate else "",
            "x_bits": widths[2 * k],
            "v_bits": widths[2 * k + 1],
            "rate": oscillator.rate.gain,
            "spring": sum(term.gain for term in oscillator.spring),
            "driven": oscillator.drive is not None,
            "heard_in": sum(k in heard for heard in tapped),
        }
        for k, (oscillator, cycles) in enumerate(
            zip(network.oscillators, network.spectrum.frequencies, strict=False)
        )
    ]
    return {"oscillators": oscillators, "taps": sum(len(o.taps) for o in network.outputs)}
