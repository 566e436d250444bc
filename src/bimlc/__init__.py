"""A reproducible benchmark for multi-label classification."""

import lazy_loader

__version__ = "0.3.0"

# The names in __init__.pyi are imported on first use, so that a command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
