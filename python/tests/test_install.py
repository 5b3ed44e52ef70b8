import os
import re
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def examples(page):
    return "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```$", (CHECKOUT / page).read_text(encoding="utf-8")))


def test_an_installed_package_runs_the_docs_without_go_or_the_checkout(tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("SDC_BINARY", "PYTHONPATH")}
    scripts = tmp_path / "env" / "bin"
    subprocess.run(
        [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", scripts.parent], check=True
    )
    install = [
        scripts / "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-index",
        "--no-cache-dir",
        CHECKOUT / "python",
    ]
    subprocess.run(install, env=bare, check=True)

    def run(*command):
        env = bare | {"PATH": str(scripts)}
        return subprocess.run(command, cwd=tmp_path, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout

    assert "def perceive" in run("python", "-W", "error", "-c", examples("docs/python.md"))
    run("python", "-c", examples("README.md"))
    assert run("sdc", "version") == "sdc checkout\n"
