"""The `slopewise` command. Installed, this file is the package's `__init__`, with `core/` beside it."""

import gc
import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    gc.set_threshold(50_000)  # most new objects are the libraries' own, and looking through them only slows the start
    from core.cli.main import run

    try:
        return run(sys.argv[1:])
    finally:
        gc.freeze()  # and the end


if __name__ == "__main__":
    sys.exit(main())
