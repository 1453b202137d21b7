"""Ask and tell, for callers who evaluate the samples themselves."""

import importlib
import sys
from typing import Any, Literal

import numpy
from numpy.typing import ArrayLike, NDArray

from evoscope import _core
from evoscope._request import text_of


class Search:
    """Minimises with `cmaes` or `es`, from `start` or else from zero.

    `arrays` is the library whose arrays ask() returns. On a GPU the default is PyTorch or JAX, if one has been
    imported. `settings` are population, seed and sigma, and for `es` also learning_rate and weight_decay.
    """

    def __init__(
        self,
        algorithm: str,
        dimensions: int | None = None,
        *,
        start: ArrayLike | None = None,
        device: str = "cpu",
        threads: int = 0,
        arrays: Literal["numpy", "torch", "jax"] | None = None,
        **settings: Any,
    ) -> None:
        if start is None and dimensions is None:
            raise ValueError("Give a search its dimensions, or a point to start from.")
        centre = numpy.zeros(dimensions or 0) if start is None else numpy.asarray(start, dtype=float)
        if centre.shape != (dimensions or centre.size,) or not numpy.isfinite(centre).all():
            raise ValueError(f"start must be a row of {dimensions or centre.size} finite numbers.")
        if arrays not in (None, "numpy", "torch", "jax"):
            raise ValueError(f"arrays must be one of numpy, torch, jax, not {arrays!r}.")
        texts = {key: text_of(key, value) for key, value in settings.items()}
        self._search = _core.Search(algorithm, centre.tolist(), texts, device, threads)
        self.population, self.device, self.generation = self._search.population, self._search.device, 0
        imported = [name for name in ("torch", "jax") if name in sys.modules and self.device != "cpu"]
        self._arrays: str = arrays or [*imported, "numpy"][0]
        self._is_asked = False

    @property
    def mean(self) -> NDArray[numpy.float32]:
        """The centre of the search, which is its estimate of the minimum."""
        return self._search.mean()

    def ask(self) -> Any:
        """A row of float32 for each sample. Until tell(), they are the same each time."""
        samples = self._search.ask(self._arrays == "numpy")
        self._is_asked = True
        if self._arrays == "numpy":
            return samples
        return importlib.import_module("torch" if self._arrays == "torch" else "jax.numpy").from_dlpack(samples)

    def tell(self, losses: Any) -> None:
        """A loss for each sample, in their order. One that is not finite ranks last."""
        if not self._is_asked:
            raise ValueError("Call ask() before each tell().")
        if hasattr(losses, "detach"):
            losses = losses.detach().float().contiguous()
        elif hasattr(losses, "block_until_ready"):
            losses = losses.astype("float32").block_until_ready()
        else:
            losses = numpy.asarray(losses, dtype=float)
            if losses.ndim == 1:  # Only the order counts, and float32 would lose some of that.
                levels = numpy.unique(losses, return_inverse=True)[1]
                losses = numpy.where(numpy.isfinite(losses), levels, numpy.nan).astype(numpy.float32)
        if tuple(losses.shape) != (self.population,):
            raise ValueError(
                f"tell() takes {self.population} losses, one for each sample, not the shape {tuple(losses.shape)}."
            )
        self._search.tell(losses)
        self._is_asked = False
        self.generation += 1
