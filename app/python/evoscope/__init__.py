"""Evolve tours, fleets, networks and the variables of a function, and record other libraries' runs."""

from evoscope import _core
from evoscope._evolve import fleet, minimize, resume, run, tour
from evoscope._neat import NeatReporter
from evoscope._recorder import Recorder
from evoscope._run import Policy, Population, Run, load
from evoscope._search import Search

__version__ = _core.version
__all__ = [
    "NeatReporter",
    "Policy",
    "Population",
    "Recorder",
    "Run",
    "Search",
    "fleet",
    "load",
    "minimize",
    "resume",
    "run",
    "tour",
]
