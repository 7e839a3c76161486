"""Imports Xsuite without leaving anything in the home folder."""

import os
import sys
from importlib import import_module
from tempfile import TemporaryDirectory
from types import ModuleType


def _import_xtrack() -> ModuleType:
    # The prebuilt kernels import xcoll, which makes folders for collimation engines, by default
    # under ~/.xcoll, and puts one on the search path. Nothing here uses them.
    search_path = list(sys.path)
    with TemporaryDirectory() as scratch:
        os.environ["XCOLL_PATH"] = scratch
        import_module("xsuite.prebuild_kernels")
    sys.path[:] = search_path
    return import_module("xtrack")


xt = _import_xtrack()
