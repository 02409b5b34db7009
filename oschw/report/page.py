"""`report.html`: one file, with no script and nothing to fetch."""

from base64 import b64encode
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from oschw.hdl.convert import SUFFIXES
from oschw.networks.design import Design
from oschw.quantities import hertz
from oschw.report import curves, ports, timing
from oschw.report.figures import svg_of
from oschw.report.plot import FINE
from oschw.report.views import views
from oschw.text import visible
from oschw.trajectory.units import seconds_text

if TYPE_CHECKING:
    from oschw.report.summary import Report


def page(design: Design, report: "Report") -> str:
    job, patterns = design.job, curves.curves_of(design)
    most = max(curves.MOST_PANELS // len(patterns), 1)
    return (
        _environment()
        .get_template("page.html")
        .render(
            design=design,
            job=job,
            report=report,
            version=version("oschw"),
            source=design.name + SUFFIXES[design.hdl],
            columns=curves.columns_for(len(job.channels)),
            patterns=[curves.panels(pattern, most, job.rate) for pattern in patterns],
            worst=max(report.channels, key=lambda c: c.max_error / c.tolerance),
            views=views(design, patterns),
            network=_network(design),
            core=ports.core_interface(design),
            top=ports.top_interface(design),
            lanes=[ports.lane_of(job, k) for k in range(len(job.channels))],
            timing=timing.diagram(design),
        )
    )


def _network(design: Design) -> dict[str, Any]:
    """A network's module here fills the template of its name, or draws on a Matplotlib figure."""
    network, job = design.network, design.job.network_job
    module = import_module(f"{__package__}.{network.kind}")
    if hasattr(module, "picture"):
        return {"template": f"{network.kind}.html", **module.picture(network, job)}
    drawing = svg_of(lambda figure: module.draw(figure, network, job), (11, 4.4))
    return {"template": "figure.html", "base64": Markup(b64encode(drawing.encode()).decode())}


def _shown(value: Any) -> Any:
    """Besides markup, users' text may hold control characters that reorder what stands around."""
    return visible(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "as": format,
        "hertz": hertz,
        "seconds": seconds_text,
        "percent": curves.percent,
    }
    environment.globals["FINE"] = FINE
    return environment
