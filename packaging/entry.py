"""The entry point of a packaged build."""

import multiprocessing
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()  # A worker or the ChromaDB child goes no further than this.

    from codetray.system.unpacked import claim_folder

    claim_folder()

    from codetray.main import main

    sys.exit(main())
