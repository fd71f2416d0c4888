"""Finding a data set's file: in the package, in ``WHICHMODEL_DATA``, in the cache or online."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .added import available, describe
from .catalogue import FOLDER, Dataset, catalogue

TIMEOUT = 20  # seconds of silence from the server


class DataUnavailableError(OSError):
    """A data set is not on this computer, and could not be downloaded."""

    name = ""


def locate(dataset: Dataset) -> Path:
    """The data set's file, downloaded first if need be."""
    if not dataset.url:
        return (dataset.description.parent if dataset.description else FOLDER) / dataset.filename
    if folder := os.environ.get("WHICHMODEL_DATA"):
        path = Path(folder).expanduser() / dataset.filename
        if _intact(path, dataset):
            return path
        if path.exists():
            raise ValueError(
                f"{path} is not the course's copy of {dataset.name!r}: its SHA-256 differs. "
                "Saving it from a spreadsheet is enough to do that. "
                f"Delete it, and run `whichmodel fetch {folder}` on a computer with a network."
            )
    return _download(dataset)


def fetch(dir: str | os.PathLike[str], names: Iterable[str] | None = None) -> list[Path]:
    """Fill a folder with the downloaded and added data sets, for use as ``WHICHMODEL_DATA``.

    Parameters
    ----------
    dir : path
        The folder, which is made if need be.
    names : iterable of str, optional
        The data sets wanted; all by default. Those that come with the package need no copy.

    Returns
    -------
    list of Path
        The files in the folder, one for each such data set among ``names``.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fetch(folder, ["trees"])
    []
    """
    if names is None:
        names = [*catalogue(), *available()]
    sets = map(describe, [names] if isinstance(names, str) else names)
    wanted = [dataset for dataset in sets if dataset.url or dataset.description]
    folder = Path(dir).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    for dataset in wanted:
        if not _intact(folder / dataset.filename, dataset):
            _copy(locate(dataset), folder / dataset.filename)
        if dataset.description:
            _copy(dataset.description, folder / dataset.description.name)
    return [folder / dataset.filename for dataset in wanted]


def _copy(source: Path, target: Path) -> None:
    with suppress(shutil.SameFileError):  # WHICHMODEL_DATA may name the folder being filled
        shutil.copyfile(source, target)


def _intact(path: Path, dataset: Dataset) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == dataset.sha256


def _download(dataset: Dataset) -> Path:
    """pooch moves a download into the cache only once its hash is right."""
    import pooch
    import requests

    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel("WARNING")  # A notebook must print the same on its first run as on its second.
    try:
        path = pooch.retrieve(
            dataset.url,
            f"sha256:{dataset.sha256}",
            fname=dataset.filename,
            path=pooch.os_cache("whichmodel"),
            downloader=pooch.HTTPDownloader(timeout=TIMEOUT),
        )
    except requests.RequestException as error:
        reason = error.response.reason if error.response is not None else "no connection"
        raise _unavailable(dataset, reason) from error
    except ValueError as error:
        reason = "what arrived has the wrong SHA-256, as a network's sign-in page would"
        raise _unavailable(dataset, reason) from error
    finally:
        logger.setLevel(level)
    return Path(path)


def _unavailable(dataset: Dataset, reason: str) -> DataUnavailableError:
    folder = os.environ.get("WHICHMODEL_DATA")
    looked = f"WHICHMODEL_DATA is {folder}, which has no {dataset.filename}. " if folder else ""
    error = DataUnavailableError(
        f"Could not download {dataset.name!r} from {dataset.url} ({reason}). {looked}"
        "Check the network and try again. Or run `whichmodel fetch DIR` on a computer that has "
        "one, copy DIR here, and set the environment variable WHICHMODEL_DATA to that folder."
    )
    error.name = dataset.name
    return error
