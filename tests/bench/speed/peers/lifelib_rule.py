"""Has lifelib generate its code for one rule. Prints where its headers are, and how many bits a cell takes."""

import contextlib
import sys

import lifelib
from lifelib import autocompile, genera

with contextlib.redirect_stdout(sys.stderr):
    autocompile.generate_code([sys.argv[1]], clean_before=True)
print(lifelib.__path__[0])
print(genera.rule_property(sys.argv[1], "bitplanes"))
