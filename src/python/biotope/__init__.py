"""A client for a biotope server: its worlds, steps, streams and jobs. The manual's page is python.md."""

from .client import Client
from .edits import Edit, change, paint, remove, set_params
from .errors import BiotopeError, JobFailed, Refusal, Unreachable
from .job import Job
from .stream import Frame
from .summary import Step, Summary
from .world import World

__all__ = [
    "BiotopeError",
    "Client",
    "Edit",
    "Frame",
    "Job",
    "JobFailed",
    "Refusal",
    "Step",
    "Summary",
    "Unreachable",
    "World",
    "change",
    "paint",
    "remove",
    "set_params",
]
