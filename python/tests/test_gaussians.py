import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import sdc

TRACK = """
wire X = real{place, speed}
wire Y = real
wire S = {low, high}
dist    D : X      = normal([0, 1], sd: [2, 1])
channel B : X -> X = (x) => normal([x.place + x.speed, x.speed], sd: 0.5)
channel A : X -> Y = (x) => normal(x.place, sd: 1)
channel E : S -> Y = {low: normal(0, sd: 1), high: normal(3, sd: 2)}
dist    P : S      = [0.25, 0.75]
data seen : Y = [0]
data path : X = []
def step(q : 1 -> X, y : 1 -> Y) = pearl(q ; B ; graph(A), y)
def moved(x : 1 -> X) = x ; B
model track() -> (y) {
  x[0] <- D
  for t in 1..len(seen) { x[t] <- B(x[t-1])  y[t] <- A(x[t]) }
}
"""


def kalman(seen):
    F, mean, cov = np.array([[1, 1], [0, 1]]), np.array([0.0, 1]), np.diag([4.0, 1])
    for y in seen:
        mean, cov = F @ mean, F @ cov @ F.T + 0.25 * np.eye(2)
        gain = cov[0] / (cov[0, 0] + 1)
        mean, cov = mean + gain * (y - mean[0]), cov - np.outer(gain, cov[0])
    return mean, cov


@pytest.fixture
def track():
    return sdc.compile(TRACK)


def test_a_belief_goes_round_a_filter(track):
    session, seen = track.run(), [1.5, 2, 3.25]
    belief, step = session.eval("D"), session.function("step")
    for y in seen:
        belief = step(belief, y)
    belief, (mean, cov) = pickle.loads(pickle.dumps(belief)), kalman(seen)
    assert_allclose(belief.mean, mean)
    assert_allclose(belief.cov, cov)
    assert belief.to_pandas()["sd", "X.speed"].item() == pytest.approx(cov[1, 1] ** 0.5)


@pytest.mark.parametrize("steps", [3, 500])
def test_marginals(track, steps):
    seen = np.sin(np.arange(steps))
    post = track.run(seen=pd.Series(seen)).eval("marginals(track, x | y = seen)")
    mean, cov = kalman(seen)
    assert_allclose(post[f"x[{steps}]"].cov, cov)
    frame = post.to_pandas("x")
    assert list(frame.index) == list(range(steps + 1))
    assert_allclose(frame["mean"].loc[steps], mean)


def test_marginals_of_both_kinds(track):
    session = track.run().run("model m() -> (y) { s <- P  y <- E(s)  x <- D }")
    frame = session.eval("marginals(m)").to_pandas()
    assert list(frame.index) == ["s", "y", "x"]
    assert [frame["high"]["s"], frame["mean"]["y"], frame["sd", "X.place"]["x"]] == pytest.approx([0.75, 2.25, 2])


def test_mixtures_channels_and_quadratics(track):
    session = track.run()
    frame = session.eval("P ; graph(E)").to_pandas()
    assert list(frame.index) == ["low", "high"]
    assert_allclose(frame[["weight", "mean", "sd"]], [[0.25, 0, 1], [0.75, 3, 2]], atol=1e-12)
    with pytest.raises(sdc.Error, match="not one normal"):
        _ = session.eval("P ; E").mean
    (term,) = session.eval("B").terms
    assert_allclose(term.slopes, [[1, 1], [0, 1]], atol=1e-12)
    z = np.array([2, 0, 3, 1])
    assert z @ session.eval("logbox(A)").quadratics @ z == pytest.approx(0.5 + np.log(2 * np.pi) / 2)


def test_points_and_data_go_by_their_components(track):
    frame = pd.DataFrame({"speed": [1, np.nan], "place": [5, 6]})
    session = track.run(path=frame)
    assert_allclose(session.eval("path"), frame[["place", "speed"]])
    assert_allclose(session.eval("argmax(D)"), [0, 1], atol=1e-12)
    assert session.eval("argmax(D ; A)") == pytest.approx(0)
    for x in [5, 1], frame.iloc[0], {"speed": 1, "place": 5}:
        assert_allclose(session.function("moved")(x).mean, [6, 1])
    with pytest.raises(sdc.Error, match="no label pace"):
        track.run(path=frame.rename(columns={"speed": "pace"}))
