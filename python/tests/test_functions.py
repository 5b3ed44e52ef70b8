from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import sdc


def test_arguments_of_every_form(weather, session):
    update, want = session.function("update"), [0.75, 0.25]
    beliefs = session.eval("prior"), weather.run().eval("prior"), [0.3, 0.7], pd.Series({"sun": 0.7, "rain": 0.3})
    for belief in beliefs:
        for seen in "wet", 0, np.int64(0), np.str_("wet"), [1, 0, 0], session.eval("O.wet"):
            assert_allclose(update(belief, seen), want)
    assert_allclose(update(o="wet", q=np.array([3, 7])), want)
    assert_allclose(update("sun", "wet"), [0, 1])


def test_a_result_keeps_its_range_as_an_argument(session):
    update, belief = session.function("update"), [0.5, 0.5]
    for seen in ["wet"] * 600 + ["dry"] * 600:
        belief = update(belief, seen)
    assert belief["rain"] == pytest.approx(1 / (1 + (8 / 7) ** 600), rel=1e-9, abs=0)


def test_numbers_points_and_library_defs(session):
    session.run("def best(q : 1 -> S, n : int, w : real) = argmax((q ; repeat(n, drift)) + w * S.sun)")
    best = session.function("best")
    assert [best("sun", 1, 0), best("sun", 9, 0), best("sun", 9, 0.9)] == ["sun", "rain", "sun"]
    assert float(session.function("entropy")(session.eval("uniform[O]"))) == pytest.approx(np.log(3))
    assert_allclose(session.function("softmax[1, S]")([3, -np.inf]), [1, 0])
    session.run("def second(x : 1 -> S * O) = x ; discard * id")
    for point in ("sun", "damp"), (1, 1):
        assert session.function("second")(point) == "damp"
    assert_allclose(session.function("second")([[0, 0, 0], [0, 1, 0]]), [0, 1, 0])


def test_a_function_follows_its_vars_and_keeps_its_def(session):
    scaled = session.run("var v = prior  def scaled(x : real) = x * v").function("scaled")
    assert_allclose(scaled(2), [0.6, 1.4])
    session.run("set v = S.rain  def scaled() = v")
    assert_allclose(scaled(2), [2, 0])


def test_data_arguments(session):
    session.run("""def paid(seen : data O, reward : data real) : 1 ~> 1 {
        var total : 1 ~> 1 = 0
        for t in 1..len(seen) { if not missing(seen[t]) { set total = total + reward[t] * (seen[t] ; flip(O.wet)) } }
        return total
    }""")
    paid = session.function("paid")
    assert float(paid(["wet", "dry", "wet"], [1, 2, 4.5])) == 5.5
    assert float(paid(["wet", "dry", "wet"], [1, 2, -3])) == -2
    assert float(paid(pd.Series([None, "wet"]), pd.Series([1, 2]))) == 2
    assert float(paid([], [])) == 0
    with pytest.raises(sdc.Error, match="O has no label soggy"):
        paid(["soggy"], [1])


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (([1, 0],), r"takes \(q, o\)"),
        (([1, 0, 0], "wet"), "its table has 3"),
        (([1, 0], "soggy"), "O has no label soggy"),
        (([1, 0], 3), "O has no label 3"),
        (([1, 0], None), "missing"),
        (([1, -1], "wet"), "signed"),
        (([0, 0], "wet"), "impossible"),
    ],
)
def test_a_bad_call_leaves_the_function_usable(session, args, message):
    update = session.function("update")
    with pytest.raises(sdc.Error, match=message):
        update(*args)
    assert_allclose(update([0.3, 0.7], "wet"), [0.75, 0.25])


def test_threads_get_their_own_answers(session):
    update, priors = session.function("update"), np.linspace(0.1, 0.9, 200)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda p: update([p, 1 - p], "wet")["rain"], priors))
    assert_allclose(found, 7 * priors / (6 * priors + 1))
