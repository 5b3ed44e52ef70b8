package sdc_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sdc"
)

func sessionOf(t *testing.T, text string, inputs sdc.Inputs) *sdc.Session {
	t.Helper()
	return must(must(sdc.Compile(t.Context(), "t.sd", text)).Run(t.Context(), inputs))
}

func TestFitsAndNotices(t *testing.T) {
	const coin = `wire Side = {heads, tails}  data tosses : Side = [heads]  param p in 0..1 = 0.5
		minimise -sum(t in 1..len(tosses), log(tosses[t] ; flip(p * Side.heads + (1 - p) * Side.tails))) over p as f`
	var notices []string
	inputs := sdc.Inputs{Notice: func(message string) { notices = append(notices, message) }}
	sessionOf(t, coin, inputs)
	expect(t, []string{"t.sd:2:3: p ended on a bound"}, notices)

	inputs.Data = map[string][]string{"tosses": {"heads", "heads", "tails", "heads"}}
	fit := must(sessionOf(t, coin, inputs).Fit(t.Context(), "f"))
	expect(t, -3*math.Log(0.75)-math.Log(0.25), fit.Value)
	p := fit.Estimates[0]
	if at, se := must(p.Values.At()), must(p.StandardErrors.At()); math.Abs(at-0.75) > 1e-6 || math.Abs(se-math.Sqrt(0.75*0.25/4)) > 1e-5 {
		t.Errorf("%s is %v ± %v", p.Name, at, se)
	}
}

func TestRecordsHaveTheirLoops(t *testing.T) {
	session := sessionOf(t, "wire S = {a, b}  for s in S { for g in [2, 0.5] { record h = g * s } }", sdc.Inputs{})
	in, _ := must(session.Eval(t.Context(), "h")).Axes()
	expect(t, []sdc.Loop{
		{Variable: "s", Values: &sdc.Axis{Name: "S", Size: 2, Labels: []string{"a", "b"}}, Positions: []int{0, 0, 1, 1}},
		{Variable: "g", Values: &sdc.Axis{Name: "h.g", Size: 2, Labels: []string{"0.5", "2"}}, Positions: []int{1, 0, 1, 0}},
	}, in[0].Loops)
}

func TestDataArguments(t *testing.T) {
	ctx := t.Context()
	session := sessionOf(t, `wire S = {a, b}
		def paid[X](who : data X, reward : data real) = sum(t in 1..len(who), reward[t] * who[t])`, sdc.Inputs{})
	paid := must(session.Function(ctx, "paid[S]"))
	expect(t, []float64{5, 2}, must(paid.Call(ctx, sdc.Labels{"a", "b", "a"}, sdc.Values{1, 2, 4})).Values())
	expect(t, []float64{1, 6}, must(paid.Call(ctx, sdc.Labels{"a", "b", "b"}, sdc.Values{1, 2, 4})).Values())
	expect(t, []float64{0, 7}, must(paid.Call(ctx, sdc.Label("b"), sdc.Number(7))).Values())
	if _, err := paid.Call(ctx, must(session.Eval(ctx, "S.a")), sdc.Number(7)); err == nil || !strings.Contains(err.Error(), "is data") {
		t.Errorf("a table for data gave %v", err)
	}
}

func TestArraysGoByTheirLabels(t *testing.T) {
	script := must(sdc.Compile(t.Context(), "t.sd", "wire S = {a, b}  wire N = 3  box f : N -> S"))
	f := sdc.Array{
		Column: sdc.Column{Numbers: []float64{1, 2, 3}}, Shape: []int{1, 3},
		Levels: []sdc.Level{{Column: sdc.Column{Labels: []string{"b"}}, Name: "S"}},
	}
	session := must(script.Run(t.Context(), sdc.Inputs{Arrays: map[string]sdc.Array{"f": f}}))
	expect(t, []float64{0, 1, 0, 2, 0, 3}, must(session.Eval(t.Context(), "f")).Values())

	f.Shape = []int{1, 4}
	_, err := script.Run(t.Context(), sdc.Inputs{Arrays: map[string]sdc.Array{"f": f}})
	if e, ok := errors.AsType[*sdc.Error](err); !ok || !strings.Contains(e.Message, "asks for 4 values, but it has 3") {
		t.Errorf("a wrong shape gave %v", err)
	}
}

func TestEntriesShareASession(t *testing.T) {
	ctx, session, folder := t.Context(), must(sdc.NewSession(sdc.Inputs{})), t.TempDir()
	exec := func(text string) (results []sdc.Result) {
		t.Helper()
		entry := sdc.Entry{Name: filepath.Join(folder, "entry"), Text: text}
		if err := session.Exec(ctx, entry, func(r sdc.Result) { results = append(results, r) }); err != nil {
			t.Fatal(err)
		}
		return results
	}
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(folder, "lib.sd"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("wire S = 2")
	exec(`use "lib.sd" as one`)
	verdict := exec(`use "lib.sd" as two  prove one.S[0] == two.S[0]`)[0].(*sdc.Verdict)
	expect(t, "proved", verdict.Verdict)
	write("wire S = 30")
	expect(t, 30, must(exec(`use "lib.sd"  print size(S)`)[0].(*sdc.Table).At()))

	html, err := session.Report(ctx, sdc.Entry{Name: "entry", Text: "print 1234\nprint norm(0 * S[0])"})
	if !strings.Contains(html, "1234") || err == nil {
		t.Errorf("a report that stops halfway gave %v, and:\n%s", err, html)
	}
}
