"""Running plain functions as machine code. Importing this does not load numba; a kernel's first call does."""

from oddhand.jit.compiling import compiled, is_ready, why_not_compiled
from oddhand.jit.packing import generators, pack, unpack

__all__ = ["compiled", "generators", "is_ready", "pack", "unpack", "why_not_compiled"]
