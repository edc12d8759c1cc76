"""A whole run at one moment, and the `.evo` file that holds it. docs/snapshots.md describes the format."""

from evocore.runs.snapshot.writing import ComparedRuns, Snapshot

__all__ = ["ComparedRuns", "Snapshot"]
