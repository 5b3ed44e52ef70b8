import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sdc

RANDOM = np.random.default_rng(1)


def channel(*shape):
    entries = RANDOM.random(shape)
    return entries / entries.sum(0)


def softmax(x):
    return np.exp(x) / np.exp(x).sum()


# Three factors. The second follows the first and obeys two controls, and nothing controls the third.
A = [channel(3, 2, 3, 2), channel(4, 2, 2)]
B = [channel(2, 2, 2), channel(3, 2, 3, 2, 3), channel(2, 2)]
C = [RANDOM.normal(size=3), RANDOM.normal(size=(2, 4))]
D = [channel(2), channel(3), channel(2)]
E = channel(36)
OPTIONS = {
    "A_dependencies": [[0, 1, 2], [2, 0]],
    "B_dependencies": [[0], [0, 1], [2]],
    "B_action_dependencies": [[0], [0, 1], []],
    "num_controls": [2, 3],
    "policy_len": 2,
    "gamma": 4,
}
LIKELIHOODS = [A[0], np.einsum("oca,b->oabc", A[1], np.ones(3))]


def advance(q, u):
    return np.einsum("abc,xa,yab,zc->xyz", q, B[0][..., u[0]], B[1][..., u[0], u[1]], B[2])


def cost(q, policy):
    total = 0
    for t, u in enumerate(policy):
        q = advance(q, u)
        for a, c in zip(LIKELIHOODS, [C[0], C[1][t]], strict=True):
            o = (a * q).sum((1, 2, 3))
            total += o @ np.log(o / softmax(c)) - (a * np.log(a) * q).sum()
    return total


@pytest.mark.parametrize("saved", [False, True])
def test_the_agent_agrees_with_numpy(tmp_path, saved):
    script = sdc.from_pymdp(A, B, C, D, E, **OPTIONS, arrays=tmp_path / "model.npz" if saved else None)
    (tmp_path / "agent.sd").write_text(script.text)
    session = sdc.load(tmp_path / "agent.sd").run()
    q = np.einsum("a,b,c->abc", *D) * LIKELIHOODS[0][2] * LIKELIHOODS[1][1]
    q /= q.sum()
    belief = session.function("perceive")(session.eval("D"), [2, 1])
    assert_allclose(belief, q)
    actions = list(np.ndindex(2, 3))
    G = np.array([cost(q, policy) for policy in itertools.product(actions, repeat=2)])
    assert_allclose(np.ravel(session.function("G")(belief)), G)
    policies = softmax(np.log(E) - 4 * G)
    assert_allclose(np.ravel(session.function("policies")(belief)), policies)
    action = session.function("act")(belief)
    assert action == actions[policies.reshape(6, 6).sum(1).argmax()]
    assert_allclose(session.function("advance")(belief, action), advance(q, action))


def test_defaults_batches_and_single_precision():
    a, b = channel(20, 2, 3).astype(np.float32), [channel(2, 2, 1), np.eye(3)[:, :, None].repeat(2, 2)]
    objects = np.empty(2, object)
    objects[:] = b
    for script in sdc.from_pymdp([a], b), sdc.from_pymdp([a[None]], [x[None] for x in b]), sdc.from_pymdp(a, objects):
        assert "wire U = U1\n" in script.text
        assert_allclose(script.run().eval("A"), np.moveaxis(a, 0, -1), rtol=1e-6)
        assert_allclose(script.run(H=2).eval("policies(D)"), np.full((2, 2), 0.25))


def test_sparse_rows_and_no_control():
    script = sdc.from_pymdp([np.eye(12)], [np.roll(np.eye(12), 1, 0)[:, :, None]])
    assert "  3: {4: 1},\n" in script.text
    assert script.run().labels("advance(perceive(D, O0[11]), act(D))") == [0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"A_dependencies": None}, "A1 has shape"),
        ({"A_dependencies": [[0, 1, 2], [1, 0]]}, "S1 has 3 values"),
        ({"A_dependencies": [[0, 1, 2], [3, 0]]}, "factor 3"),
        ({"B_dependencies": [[0]]}, "has 1 lists"),
        ({"policy_len": 3}, "preferences for 2 steps"),
        ({"policy_len": 1}, "there are 6 policies"),
    ],
)
def test_arrays_that_do_not_fit(change, message):
    with pytest.raises(sdc.Error, match=message):
        sdc.from_pymdp(A, B, C, D, E, **OPTIONS | change)
