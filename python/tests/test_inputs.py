import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import sdc

LOOKS = np.array([[0.5, 0.25, 0.25], [0.0, 0.125, 0.875]])
FRAME = pd.DataFrame(LOOKS, ["rain", "sun"], ["wet", "damp", "dry"])
NAMED = FRAME.rename_axis(index="S", columns="O")


@pytest.mark.parametrize(
    "looks",
    [
        LOOKS,
        LOOKS.tolist(),
        LOOKS.ravel(),
        LOOKS.astype(np.float32),
        LOOKS.astype(">f8"),
        np.asfortranarray(LOOKS),
        LOOKS[None],
        pd.DataFrame(LOOKS),
        FRAME,
        FRAME.iloc[::-1, [2, 0, 1]],
        FRAME.astype("Float64"),
        NAMED.T,
        NAMED.stack().swaplevel().sample(frac=1, random_state=1),
        {"sun": [0, 0.125, 0.875], "rain": [0.5, 0.25, 0.25]},
        {"sun": {"dry": 0.875, "damp": 0.125}, "rain": {"wet": 0.5, "damp": 0.25, "dry": 0.25}},
        FRAME.stack().to_dict(),
    ],
)
def test_tables(weather, looks):
    assert_allclose(weather.run(looks=looks).eval("looks"), LOOKS)


def test_results_go_back_in(weather, session):
    drift = session.eval("drift ; drift")
    for given in drift, drift.to_pandas(), drift.to_pandas().T, drift.to_pandas().stack():
        assert_allclose(weather.run(drift=given).eval("drift"), [[0.83, 0.17], [0.34, 0.66]])


@pytest.mark.parametrize(
    "seen",
    [
        ["dry", None, "wet"],
        ("dry", float("nan"), "wet"),
        ["dry", "", "Wet "],
        [2, None, 0],
        np.array([2, np.nan, 0]),
        np.array(["dry", "NA", "wet"]),
        np.ma.array([2, 1, 0], mask=[0, 1, 0]),
        pd.Series(["dry", None, "wet"], index=[7, 7, 3]),
        pd.Series(["dry", pd.NA, "wet"], dtype=object),
        pd.Series([2, None, 0], dtype="Int64", index=pd.date_range("2020-01-01", periods=3)),
        pd.Series([2, None, 0], index=[("a", 1), ("a", 2), ("b", 1)]),
        pd.Categorical(["dry", None, "wet"], categories=["wet", "unused", "dry"]),
    ],
)
def test_data(weather, seen):
    assert weather.run(seen=seen).labels("seen") == ["dry", None, "wet"]


def test_numbers_are_labels_on_a_wire_of_numbers():
    script = sdc.compile("wire Key = {2, 1}  data pressed : Key = []  wire Won = 2  data won : Won = []")
    session = script.run(pressed=np.array([1, 2]), won=pd.Series([True, False]))
    assert session.labels("pressed") == [1, 2]
    assert_allclose(session.eval("pressed[1]"), [0, 1])
    assert session.labels("won") == [1, 0]
    with pytest.raises(sdc.Error, match="Key has no label 0"):
        script.run(pressed=[0])


def test_wires_and_real_data_replace_a_file_that_is_not_there():
    text = """wire Who = load("x.csv", "who")  data who : Who = load("x.csv", "who")  data x : real = load("x.csv", "x")
    for w in Who { data mine : real = x[who == w]  record total = sum(t in 1..len(mine), mine[t]) }"""
    for ids in ["b", "a", "b"], [12, 3, 12], [2**60 + 1, 2**60, 2**60 + 1]:
        frame = pd.DataFrame({"who": ids, "x": [1.5, 2, 4]})
        session = sdc.compile(text, check=False).run(Who=frame["who"], who=frame["who"], x=frame["x"])
        assert session.eval("total").to_pandas().to_dict() == frame.groupby("who")["x"].sum().to_dict()


def test_constants_params_and_points():
    script = sdc.compile("""wire N = 2  wire S = {a, b}  const T = 1  const seed = 0  const first = "a"
        param α in 0..1 = 0.5  param dist p : S = [0.5, 0.5]  point x : S * S  data d : S = [first]""")
    session = script.run({"seed": 7}, N=5, T=np.int64(3), first="b", α=0.25, p=[0.1, 0.9], x=("b", "a"))
    assert [float(session.eval(e)) for e in ("size(N)", "T", "seed", "α")] == [5, 3, 7, 0.25]
    assert_allclose(session.eval("p"), [0.1, 0.9])
    assert session.labels("x") + session.labels("d") == ["b", "a", "b"]


def test_a_seed_decides_samples(weather):
    draws = [weather.run(seed=seed).eval("sample(uniform[O^30])") for seed in (1, 1, -2)]
    assert draws[0] == draws[1] != draws[2]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"priro": [1, 0]}, "did you mean prior"),
        ({"prior": [0.5, 0.6]}, "sums to 1.1"),
        ({"prior": [1, 0, 0]}, "its table has 3"),
        ({"prior": [1, float("nan")]}, "NaN at index 1"),
        ({"prior": {"rain": 0.5, "snow": 0.5}}, "S has no label snow"),
        ({"prior": pd.Series([0.5, 0.5], ["rain", "rain"])}, "same labels"),
        ({"prior": [1j, 0]}, "not complex"),
        ({"prior": object()}, "not object"),
        ({"looks": LOOKS.T}, "outputs first"),
        ({"looks": FRAME.T}, "S has no label"),
        ({"looks": FRAME.reset_index()}, "set_index"),
        ({"looks": [[1, 0, 0], [1]]}, "cannot set looks"),
        ({"looks": "wet"}, "no label"),
        ({"seen": ["wet", "soggy"]}, "O has no label soggy"),
        ({"seen": [0, 3]}, "O has no label 3"),
        ({"seen": [[0, 1], [1, 0]]}, "one axis"),
        ({"T": [1, 2]}, "one value"),
        ({"T": None}, "cannot be set"),
        ({"S": 0}, "at least 1"),
    ],
)
def test_bad_inputs(weather, inputs, message):
    with pytest.raises(sdc.Error, match=message):
        weather.run(inputs)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("size", [3, 8, 1000])
def test_a_table_of_any_size_refuses_what_is_no_number(size, bad):
    script, entries = sdc.compile(f"wire X = {size}  box f : 1 ~> X  def same(x : 1 ~> X) = x"), np.ones(size)
    entries[1:3] = bad, -np.inf
    with pytest.raises(sdc.Error, match="at index 1"):
        script.run(f=entries)
    with pytest.raises(sdc.Error, match="at index 1"):
        script.run().function("same")(entries)


def test_large_arrays_come_back_unchanged():
    entries = np.random.default_rng(0).random((1000, 700))
    session = sdc.compile("wire X = 1000  wire Y = 700  box f : X -> Y").run(f=entries)
    assert np.array_equal(session.eval("f"), entries)


@pytest.mark.parametrize("kind", [list, np.array])
def test_long_ids_stay_apart(kind):
    ids = kind([2**60 + 1, 2**60 + 2, 2**60 + 1])
    session = sdc.compile("wire Id = {a}  data who : Id = [a]").run(Id=ids, who=ids)
    assert session.labels("who") == list(ids)
