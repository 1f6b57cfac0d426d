"""Name the day's Wordle answer from the emoji grids that people post.

`__init__.pyi` lists the public names. Each loads on first use, so that this import is cheap.
"""

import lazy_loader

from bskywordle.version import VERSION

__version__ = VERSION
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
