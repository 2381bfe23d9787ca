"""Writes random programs that always compile and end, and that print all that they compute.

They crowd few names and objects together, so that aliases, events and errors meet often. Each seed
picks its own types and its own mix of constructs, which reaches further than one even mix would.
"""

from random_program.program import write

__all__ = ["write"]
