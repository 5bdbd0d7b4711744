"""python_pages.py FOLDER: writes the Python half of the API reference. Any warning is an error."""

import sys
import warnings
from pathlib import Path
from unittest import mock

import pdoc

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))
    # The public names are all written in Python, so the library need not be built.
    sys.modules["windrow._native"] = mock.MagicMock(version="")
    warnings.simplefilter("error", UserWarning)
    pdoc.render.configure(docformat="markdown", show_source=False)
    pdoc.pdoc("windrow", output_directory=Path(sys.argv[1]))
