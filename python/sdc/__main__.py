"""The sdc command, as the wheel installs it."""

import os
import subprocess
import sys

from ._process import binary


def main() -> None:
    command = [binary(), *sys.argv[1:]]
    if sys.platform == "win32":  # where exec does not wait
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
