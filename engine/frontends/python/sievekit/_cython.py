"""What a Cython or C extension needs to call the C interface that this package carries."""

from pathlib import Path

from . import _core


def extension_options() -> dict[str, list[str]]:
    """The keyword arguments for a setuptools.Extension whose source has `cimport sievekit`."""
    library = Path(_core.__file__)
    return {"include_dirs": [str(library.parent / "include")], "extra_objects": [str(library)]}
