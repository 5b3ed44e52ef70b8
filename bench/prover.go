// This file holds the prover's cases. sdc fails a case by its exit status if a claim is not proved.

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func proverTables() []table {
	const boxes = "wire X\nbox f, g : X -> X\n"
	return []table{
		{title: "Proofs, whole process", cases: []benchmark{
			{"paper", wholePaper},
			proofGrowth("chain", 10_000, func(n int) string {
				return boxes + fmt.Sprintf("prove f%s ; g == id[X]%s\n", strings.Repeat(" ; g ; f", n/2-1), strings.Repeat(" ; (f ; g)", n/2))
			}),
			proofGrowth("equal-components", 10_000, func(n int) string {
				return boxes + fmt.Sprintf("state s : X\neffect e : X\nprove s^%d ; f^%[1]d ; g^%[1]d ; e^%[1]d == (s ; f ; g ; e)^%[1]d\n", n/4)
			}),
			proofGrowth("norm-of-chain", 10_000, func(n int) string {
				return boxes + fmt.Sprintf("prove norm(f%s ; g) == norm(norm(id[X]%s))\n", strings.Repeat(" ; g ; f", n/2-1), strings.Repeat(" ; (f ; g)", n/2))
			}),
			proofGrowth("rule-applied", 1_000, func(n int) string {
				return boxes + fmt.Sprintf("rule twice : f ; f == g\nprove f%s == g%s by twice\n", strings.Repeat(" ; f", 2*n-1), strings.Repeat(" ; g", n-1))
			}),
		}},
		{title: "Inequalities, whole process", cases: []benchmark{
			proofTime("paper-bounds", 1, readFile("testdata/cases/inequalities/paper.sd")),
			proofTime("textbook-bounds", 1, readFile("testdata/cases/inequalities/textbook.sd")),
			proofTime("han-6", 1, han(6)),
			proofTime("han-12", 3, han(12)),
		}},
		{title: "Rewriting by a rule, without reading the script", peer: "Chyp", mean: 100, least: 100, cases: []benchmark{{"reassociate-200", reassociate}}},
	}
}

func wholePaper(t *trial) measurement {
	folder, err := filepath.Abs("examples/paper")
	t.fail(err)
	files, err := filepath.Glob(filepath.Join(folder, "*.sd"))
	t.fail(err)
	if files == nil {
		t.fail(errors.New("no scripts in " + folder))
	}
	total := 0.0
	for _, file := range files {
		total += t.time(file).process
	}
	return figures(under(fmt.Sprintf("%d scripts", len(files)), total, 1, seconds))
}

// proofTime times a script, which should take less than some seconds.
func proofTime(name string, limit float64, script func(*trial) string) benchmark {
	return benchmark{name, func(t *trial) measurement {
		t.write("case.sd", script(t))
		return figures(under("proved in", t.time("case.sd").process, limit, seconds))
	}}
}

func readFile(path string) func(*trial) string {
	return func(t *trial) string {
		text, err := os.ReadFile(path)
		t.fail(err)
		return string(text)
	}
}

// han bounds the entropy of n variables by the entropies of each n - 1 of them.
func han(n int) func(*trial) string {
	name := func(i int) string { return fmt.Sprint("x", i) }
	allBut := func(left int) string {
		return "entropy(joint(m, " + joined(n-1, ", ", func(i int) string { return name((left + 1 + i) % n) }) + "))"
	}
	return func(*trial) string {
		return fmt.Sprintf("wire X\ndist J : X^%d\nmodel m() -> (%s) { %[2]s <- J }\nprove %d * entropy(J) <= %s\n",
			n, joined(n, ", ", name), n-1, joined(n, " + ", allBut))
	}
}

func proofGrowth(name string, size int, script func(size int) string) benchmark {
	return benchmark{name, func(t *trial) measurement {
		var took float64
		ratio := growth(size, func(size int) float64 {
			t.write("case.sd", script(size))
			took = t.time("case.sd").process
			return took
		})
		return figures(under(fmt.Sprint("at ", 10*size), took, 1, seconds), ratio)
	}}
}

// reassociate turns a product bracketed to the left into one bracketed to the right.
func reassociate(t *trial) measurement {
	const n = 200
	ids := func(i int) string { return strings.Repeat(" * id", n-1-i) }
	left := joined(n, " ; ", func(i int) string { return "m" + ids(i) })
	right := joined(n, " ; ", func(i int) string { return strings.Repeat("id * ", n-1-i) + "m" })
	t.write("case.sd", fmt.Sprintf("wire X\nbox m : X * X -> X\nrule assoc : m * id ; m == id * m ; m\nprove %s == %s by assoc\n", left, right))
	t.write("case.chyp", fmt.Sprintf("gen m : 2 -> 1\nrule assoc : m * id ; m = id * m ; m\nrewrite all : %s = %s by simp(assoc)\n", left, right))
	ours := t.time("case.sd")
	return measurement{sdc: ours.run, peer: t.peer("rewriting.py").Seconds}
}
