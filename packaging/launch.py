"""Where the frozen app starts."""

import multiprocessing
import os
import sys

from castviewer.cli import main
from castviewer.common.folders import cache_folder

multiprocessing.freeze_support()  # on macOS a library's lock starts this program again, as a helper
# numba would write into the app's own folder, which may be read-only or signed.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
if sys.platform == "linux":
    # The file manager and other programs that we start must load the system's libraries, not ours.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
main()
