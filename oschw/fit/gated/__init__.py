"""Fit the gated network. See docs/gated.md."""

from oschw.fit.gated.fitter import candidates, estimate

__all__ = ["candidates", "estimate"]
