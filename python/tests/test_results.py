import math
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import sdc


def test_a_table_is_labelled(session):
    looks = session.eval("looks")
    assert (looks.shape, looks["sun", "dry"], looks[0, 1]) == ((2, 3), 0.8, 0.2)
    assert [(wire.name, wire.labels) for wire in looks.outputs] == [("O", ("wet", "damp", "dry"))]
    assert looks.to_pandas().loc["rain", "wet"] == 0.7
    assert repr(session.eval("prior")) == "<Table 1 -> S {rain: 0.3, sun: 0.7}>"
    joint = session.eval("prior ; graph(drift)").to_pandas()
    assert joint.index.names == ["S", "S'"]
    assert joint["sun", "rain"] == pytest.approx(0.14)
    assert session.eval("T").to_pandas() == 2
    assert_allclose(pickle.loads(pickle.dumps(looks)), looks)
    for labels in "rain", ("rain", "snow"), (2, 0):
        with pytest.raises(KeyError):
            looks[labels]
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(looks)[0, 0] = 1


def test_a_table_computes_as_an_array(session):
    prior, total = session.eval("prior"), session.eval("T")
    assert_allclose(prior @ session.eval("drift") - 1, [-0.59, -0.41])
    assert (len(prior), np.argmax(prior), np.sum(prior), pd.Series(prior)[1]) == (2, 1, 1, 0.7)
    assert f"{total:.1f}" == "2.0"
    total += 1
    assert total > 2.5


def test_tiny_numbers_keep_their_logs(session):
    tiny = session.eval("prior ; repeat(2000, id[S] / 2) ; discard")
    assert float(tiny.logs()) == pytest.approx(-2000 * math.log(2))
    assert "exp(-1386.29)" in repr(tiny)
    with pytest.warns(sdc.Notice, match="logs"):
        assert float(tiny) == 0


def test_points_are_labels(session):
    assert session.eval("argmax(prior)") == "sun"
    assert session.eval("argmax(prior ; graph(looks))") == ("sun", "dry")
    assert session.labels("S.rain") == ["rain"]


def test_marginals(session):
    post = session.eval("marginals(hmm | o = seen)")
    last = session.eval("infer(hmm, s[2] | o = seen)")
    assert_allclose(post["s[2]"], last)
    assert post.log_evidence == pytest.approx(float(session.eval("joint(hmm | o = seen)").logs()))
    states = post.to_pandas("s")
    assert (list(states.index), list(states.columns)) == ([0, 1, 2], ["rain", "sun"])
    assert_allclose(states.loc[2], last)
    everything = post.to_pandas()
    assert list(everything.index) == list(post)
    assert everything.loc["o[2]", "dry"] == 1
    assert math.isnan(everything.loc["o[2]", "sun"])


def test_marginals_of_long_loops_keep_their_names_and_order(weather):
    session = weather.run(T=400, seen=["wet", "dry", None, "damp"] * 100)
    post = session.eval("marginals(hmm | o = seen)")
    assert list(post) == ["s[0]"] + [f"{family}[{t}]" for t in range(1, 401) for family in "so"]
    assert_allclose(post["o[399]"], session.eval("infer(hmm, o[399] | o = seen)"))
    assert_allclose(post.to_pandas("s").loc[123], session.eval("infer(hmm, s[123] | o = seen)"))
    assert_allclose(post.to_pandas().loc["s[123]"].dropna(), post["s[123]"])
    assert "s[401]" not in post


def test_approximate_marginals_say_so(session):
    exact, rough = (session.eval(f"{query}(hmm | o = seen)") for query in ("marginals", "mean_field"))
    assert (exact.approximate, rough.approximate, rough.converged) == (False, True, True)
    assert rough.log_evidence < exact.log_evidence
    assert "approximate" in repr(rough)
    assert "approximate" in rough._repr_html_()


def test_a_record_is_indexed_by_its_loops(session):
    session.run("for s in S { for t in 1..3 { record h = s ; repeat(t, drift)  record path = s } }")
    history = session.eval("h").to_pandas()
    assert history.index.names == ["s", "t"]
    assert history.loc[("rain", 2), "rain"] == pytest.approx(0.83)
    assert session.labels("path") == ["rain"] * 3 + ["sun"] * 3


COIN = """wire Side = {heads, tails}  data tosses : Side = [heads, tails]  param p in 0..1 = 0.5
minimise -sum(t in 1..len(tosses), log(tosses[t] ; flip(p * Side.heads + (1 - p) * Side.tails))) over p as f"""


def test_a_fit():
    fit = sdc.compile(COIN).run(tosses=["heads"] * 30 + ["tails"] * 10).eval("f")
    assert (fit.free, fit.converged) == (1, True)
    assert fit.value == pytest.approx(-30 * math.log(0.75) - 10 * math.log(0.25))
    assert float(fit.estimates["p"]) == pytest.approx(0.75)
    assert fit.to_pandas().loc["p"].to_dict() == pytest.approx(
        {"estimate": 0.75, "se": (0.75 * 0.25 / 40) ** 0.5}, 1e-4
    )


def test_a_notice_is_a_warning_at_the_callers_line():
    with pytest.warns(sdc.Notice, match="p ended on a bound") as caught:
        sdc.compile(COIN).run(tosses=["heads"] * 3)
    assert caught[0].filename == __file__


def test_verdicts(session):
    assert session.prove("looks ; discard == discard").verdict == "proved"
    assert session.check("entropy(prior) <= log(2)")
    refuted = session.prove("drift ; drift == drift")
    assert not refuted
    assert not sdc.compile(refuted.counterexample).verdicts()[0]
    verdicts = sdc.compile("const n = 1\ncheck n == 1\nprint n\ncheck n == 2").verdicts(n=2)
    assert pd.DataFrame(verdicts)[["line", "verdict"]].to_numpy().tolist() == [[2, "fails"], [4, "holds"]]


def test_statements_add_to_a_session(session):
    text, table = session.exec('dist other : S\nprint "it is"\nother ; drift', other=[1, 0])
    assert (text, table["sun"]) == ("it is", 0.1)


def test_an_error_has_its_place_and_hint(tmp_path):
    with pytest.raises(sdc.Error) as caught:
        sdc.compile("wire S = 2\ndist prior : S\nlet x = prio\nlet y = z", "m.sd")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column, error.message) == ("m.sd", 3, 9, "unknown name prio")
    assert "prior" in error.hint
    assert "let x = prio" in str(error)
    assert [other.line for other in error.others] == [4]
    with pytest.raises(sdc.Error, match=r"absent\.sd"):
        sdc.load(tmp_path / "absent.sd")


def test_files_are_found_from_the_script_or_the_working_directory(tmp_path, monkeypatch):
    text = 'wire S = 2  dist p : S = load("p.npy")'
    np.save(tmp_path / "p.npy", [0.25, 0.75])
    (tmp_path / "m.sd").write_text(text, encoding="utf-8-sig")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        script = sdc.load("m.sd")
        assert sdc.compile(text).run().eval("p")[1] == 0.75
    assert script.run().eval("p")[1] == 0.75
