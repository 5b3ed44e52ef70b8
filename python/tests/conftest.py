import os
import subprocess
from pathlib import Path

import pytest

import sdc

CHECKOUT = Path(__file__).resolve().parents[2]

WEATHER = """
wire S = {rain, sun}
wire O = {wet, damp, dry}
const T = 2
dist    prior : S      = [0.3, 0.7]
channel looks : S -> O = [[0.7, 0.2, 0.1], [0.1, 0.1, 0.8]]
channel drift : S -> S = [[0.9, 0.1], [0.2, 0.8]]
data seen : O = [wet, dry]
def update(q : 1 -> S, o : 1 -> O) = pearl(q ; graph(looks), o)
model hmm() -> (o) {
  s[0] <- prior
  for t in 1..T {
    s[t] <- drift(s[t-1])
    o[t] <- looks(s[t])
  }
}
"""


@pytest.fixture(scope="session", autouse=True)
def binary(tmp_path_factory):
    """Builds the command, unless $SDC_BINARY names one, and lets other interpreters find the package."""
    if "SDC_BINARY" not in os.environ:
        os.environ["SDC_BINARY"] = str(tmp_path_factory.mktemp("bin") / "sdc")
        subprocess.run(["go", "build", "-o", os.environ["SDC_BINARY"], "./cmd/sdc"], cwd=CHECKOUT, check=True)
    os.environ["PYTHONPATH"] = str(CHECKOUT / "python")


@pytest.fixture
def weather():
    return sdc.compile(WEATHER)


@pytest.fixture
def session(weather):
    return weather.run()
