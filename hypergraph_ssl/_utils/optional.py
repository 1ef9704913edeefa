"""Imports that only some users need."""

import importlib
from types import ModuleType


def require(module: str, extra: str | None = None) -> ModuleType:
    """Import a module, or say how to install it: through our ``extra``, if it has one."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        command = f"'pip install {package}'"
        if extra:
            command = f"'pip install \".[{extra}]\"' in your clone of hypergraph_ssl"
        raise ModuleNotFoundError(f"This needs {package}: run {command}.", name=package) from error
