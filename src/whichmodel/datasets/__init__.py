"""The course's data sets. ``data/catalogue.toml`` describes those of the package."""

from .added import unpack
from .catalogue import Column, Dataset, catalogue
from .download import DataUnavailableError, fetch
from .page import datasets_page
from .read import load

__all__ = [
    "Column",
    "DataUnavailableError",
    "Dataset",
    "catalogue",
    "datasets_page",
    "fetch",
    "load",
    "unpack",
]
