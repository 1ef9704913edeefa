"""How a quadratic energy is minimised: the plan, and the preconditioners that it can name.

See `plan` for the solver's own choice, and ``solver=`` of `minimize` for making another.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
