package vm

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

var seeds = flag.Int("seeds", 300, "how many random Funcs to try")

func seeded() *ir.Env { return &ir.Env{Random: []*rand.Rand{rand.New(rand.NewPCG(1, 2))}} }

func closeTo(x, y tensor.Number) bool {
	return x == y || x.Sub(y).Div(y).Abs().Float() < 1e-9
}

// Each random Func runs with no pass, with all, and with a random few, also on scalars, twice in one frame. It must give the outputs,
// show the tables and fail with the error that the definitions do.
func TestRandomFuncs(t *testing.T) {
	machine, failures := NewMachine(Options{Threads: 1}), 0
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var shown []*tensor.Table
		f, inputs := randomFunc(random, &shown)
		f.Repeated = seed%3 == 0
		want, wantErr := runNaively(f, seeded(), []numbers{numbersOf(inputs[0]), numbersOf(inputs[1]), numbersOf(inputs[2])})
		if wantErr != nil {
			want, failures = nil, failures+1
		}
		for _, table := range shown {
			want = append(want, numbersOf(table))
		}
		few := slices.DeleteFunc(slices.Clone(ir.Passes), func(ir.Pass) bool { return random.IntN(2) == 0 })
		for _, passes := range [][]ir.Pass{nil, ir.Passes, few, append([]ir.Pass{ir.Scalars}, few...)} {
			optimised := ir.Optimise(f, passes)
			if err := ir.Verify(optimised); err != nil {
				t.Fatalf("seed %d: %v\n%v", seed, err, optimised)
			}
			frame := machine.NewFrame(compile(optimised, nil))
			for range 2 {
				shown = nil
				got, err := frame.Run(seeded(), inputs...)
				if got = append(got, shown...); fmt.Sprint(err) != fmt.Sprint(wantErr) || len(got) != len(want) {
					t.Fatalf("seed %d, %d passes: %d tables and %v, want %d and %v\n%v", seed, len(passes), len(got), err, len(want), wantErr, optimised)
				}
				for i := range got {
					if !slices.EqualFunc(numbersOf(got[i]), want[i], closeTo) {
						t.Fatalf("seed %d, %d passes: table %d is\n%v, want\n%v\n%v", seed, len(passes), i, numbersOf(got[i]), want[i], optimised)
					}
				}
			}
		}
	}
	if failures == 0 || failures > *seeds/2 {
		t.Errorf("%d of %d Funcs fail, which tests too little", failures, *seeds)
	}
}
