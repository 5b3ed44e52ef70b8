package sdc_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"sdc"
)

const agent = `
wire S = {rain, sun}
wire O = {wet, dry}
dist    prior : S      = [0.3, 0.7]
channel looks : S -> O = [[0.9, 0.1], [0.2, 0.8]]
channel drift : S -> S = [[0.9, 0.1], [0.1, 0.9]]
def update(q : 1 -> S, o : 1 -> O) = pearl(q ; graph(looks), o) ; drift
def later(q : 1 -> S, n : int, w : real) = if w > 1 then q else w * (q ; repeat(n, drift))
def best(score : 1 ~> S) = argmax(score)
def toss(q : 1 -> S) = sample(q)
`

func function(t testing.TB, name string) (*sdc.Session, *sdc.Function) {
	ctx := t.Context()
	session := must(must(sdc.Compile(ctx, "agent.sd", agent)).Run(ctx, sdc.Inputs{}))
	return session, must(session.Function(ctx, name))
}

func TestCallsAgreeWithEval(t *testing.T) {
	ctx := t.Context()
	session, update := function(t, "update")
	want := must(session.Eval(ctx, "update(update(prior, O.wet), O.dry)")).Values()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 200 {
				belief := must(update.Call(ctx, sdc.Values{0.3, 0.7}, sdc.Label("wet")))
				expect(t, want, must(update.Call(ctx, belief, sdc.Label("dry"))).Values())
			}
		})
	}
	group.Wait()

	later := must(session.Function(ctx, "later"))
	expect(t, []float64{0.45, 0.05}, must(later.Call(ctx, sdc.Label("rain"), sdc.Number(1), sdc.Number(0.5))).Values())
	expect(t, []float64{0.205, 0.045}, must(later.Call(ctx, sdc.Label("rain"), sdc.Number(2), sdc.Number(0.25))).Values())
	expect(t, []float64{1, 0}, must(later.Call(ctx, sdc.Label("rain"), sdc.Number(2), sdc.Number(3))).Values())

	entropy := must(session.Function(ctx, "entropy"))
	expect(t, []float64{-0.3*math.Log(0.3) - 0.7*math.Log(0.7)}, must(entropy.Call(ctx, must(session.Eval(ctx, "prior")))).Values())
	softmax := must(session.Function(ctx, "softmax[1, S]"))
	expect(t, []float64{1, 0}, must(softmax.Call(ctx, sdc.Values{3, math.Inf(-1)})).Values())
}

func TestCallsGivePoints(t *testing.T) {
	ctx := t.Context()
	session, best := function(t, "best")
	expect(t, []string{"sun"}, must(best.Labels(ctx, sdc.Values{-2, -1})))
	expect(t, []float64{1, 0}, must(best.Call(ctx, sdc.Values{2, 1})).Values())

	toss, rains := must(session.Function(ctx, "toss")), 0
	for range 1000 {
		if must(toss.Labels(ctx, sdc.Values{0.3, 0.7}))[0] == "rain" {
			rains++
		}
	}
	if rains < 250 || rains > 350 {
		t.Errorf("it rained %d times in 1000, at a chance of 0.3", rains)
	}
}

func TestBadCalls(t *testing.T) {
	ctx := t.Context()
	session, update := function(t, "update")
	var none *sdc.Table
	for want, args := range map[string][]sdc.Argument{
		"takes 2 arguments":   {sdc.Values{1, 0}},
		"its table has 3":     {sdc.Values{1, 0, 0}, sdc.Label("wet")},
		"has no label":        {sdc.Values{1, 0}, sdc.Label("damp")},
		"is signed":           {sdc.Values{1, -1}, sdc.Label("wet")},
		"NaN at index 1":      {sdc.Values{1, math.NaN()}, sdc.Label("wet")},
		"impossible":          {sdc.Values{0, 0}, sdc.Label("wet")},
		"but given_q is S ->": {must(session.Eval(ctx, "looks")), sdc.Label("wet")},
		"is nil":              {none, sdc.Label("wet")},
	} {
		_, err := update.Call(ctx, args...)
		if fault, ok := errors.AsType[*sdc.Error](err); !ok || !strings.Contains(fault.Message, want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
	if _, err := session.Function(ctx, "prior"); err == nil || !strings.Contains(err.Error(), "no def") {
		t.Errorf("a box was taken for a def: %v", err)
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := update.Call(cancelled, sdc.Values{1, 0}, sdc.Label("wet")); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}

// BenchmarkCall is to be compared with BenchmarkRound, which does the same in a script's loop.
func BenchmarkCall(b *testing.B) {
	ctx := b.Context()
	session, update := function(b, "update")
	belief := must(session.Eval(ctx, "prior"))
	for b.Loop() {
		belief = must(update.Call(ctx, belief, sdc.Label("wet")))
	}
}

func BenchmarkRound(b *testing.B) {
	script := must(sdc.Compile(b.Context(), "loop.sd", agent+"const T = 1  var q = prior  for t in 1..T { set q = update(q, O[t % 2]) }"))
	must(script.Run(b.Context(), sdc.Inputs{Numbers: map[string]float64{"T": float64(b.N)}}))
}
