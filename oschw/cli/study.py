import click

from oschw.cli.reporting import Outcome, reporting


@click.command("study")
@click.option("--output", "-o", metavar="DIR", help="The folder.  [default: build/study]")
@click.option("--short", is_flag=True, help="Take few cases, as a quick check.")
@reporting
def command(output: str | None, short: bool) -> Outcome:
    """Rerun the claims of the paper from fixed seeds, and write one page of plots and tables."""
    from oschw.study.page import study

    done = study(output, short=short)
    data = {"page": str(done.page), "sections": done.results}
    return Outcome(data, lambda: click.echo(f"Wrote {done.page}"))
