"""What pip calls to build this package from a checkout. It needs Go, and nothing from a package index."""

import shutil
import subprocess
from pathlib import Path


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    go = shutil.which("go")
    if go is None:
        raise SystemExit("Building sdc from a checkout needs Go on the PATH. A wheel of a release does not.")
    command = [go, "run", "./internal/release", "-wheel", str(Path(wheel_directory).resolve())]
    wheel = subprocess.run(command, cwd=Path(__file__).resolve().parents[2], check=True, stdout=subprocess.PIPE).stdout
    return Path(wheel.decode().strip()).name
