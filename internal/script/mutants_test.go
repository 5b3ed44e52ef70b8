package script_test

// This file runs scripts that are a few slips away from valid ones. Unlike random bytes, many of them pass the checker.

import (
	"context"
	"flag"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/internal/testfiles"
	"sdc/lang"
)

var (
	mutants     = flag.Uint64("mutants", 150, "how many mutated scripts to run")
	firstMutant = flag.Uint64("first-mutant", 0, "the seed of the first of them")
)

var tokenPattern = regexp.MustCompile(`"[^"\n]*"|[\pL_][\pL\pN_']*|\d+(\.\d+)?(e-?\d+)?|->|~>|<-|[=<>!]=|=>|\.\.|\s+|.`)

// lookalikes are groups of tokens that may stand in each other's place.
var lookalikes = [][]string{
	strings.Fields("0 1 2 3 0.5 7 100 1000 (-1) 1e9 1e19 1e308 1e-400 inf (-inf) (1/0) pi"),
	strings.Fields("+ - ; * / ^ % @"),
	strings.Fields("== <= >= < != ="),
	strings.Fields("-> ~>"),
	strings.Fields("check prove"),
	strings.Fields("print simplify"),
	strings.Fields("let var const param record set"),
	strings.Fields("box channel function"),
	strings.Fields("state dist point effect"),
	strings.Fields("id copy discard cap cup merge ones swap"),
	strings.Fields("sum chain tensor"),
	strings.Fields("infer marginals mean_field propagate"),
	strings.Fields("sd cov"),
	functions,
}

var functions = strings.Fields("norm flip logbox log exp support argmax sample total mean cov collapse entropy softmax graph abs sqrt len")

// mutate makes one slip in a statement: it changes a token, drops one, or puts a function round a name.
// Other words come from the whole script.
func mutate(random *rand.Rand, statement string, words []string) string {
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	tokens := tokenPattern.FindAllString(statement, -1)
	at := random.IntN(len(tokens))
	token := tokens[at]
	group := slices.IndexFunc(lookalikes, func(group []string) bool { return slices.Contains(group, token) })
	switch choice := random.IntN(8); {
	case choice == 0:
		tokens[at] = ""
	case group >= 0:
		tokens[at] = pick(lookalikes[group])
	case '0' <= token[0] && token[0] <= '9', choice == 1 && source.IsName(token):
		tokens[at] = pick(lookalikes[0])
	case !source.IsName(token):
		return statement
	case choice == 2:
		tokens[at] = pick(functions) + "(" + token + ")"
	case choice == 3:
		tokens[at] = "(" + token + pick(lookalikes[1]) + pick(words) + ")"
	default:
		tokens[at] = pick(words)
	}
	return strings.Join(tokens, "")
}

// mutantOf keeps the declarations of a script and a few of its claims, and makes up to three slips in them.
func mutantOf(random *rand.Rand, file *source.File) *source.File {
	tree, _ := lang.Parse(file)
	var statements []string
	for _, s := range tree.Stmts {
		text := file.At(s.Range()).Text()
		word, _, _ := strings.Cut(text, " ")
		if isClaim := word == "check" || word == "prove" || word == "print"; !isClaim || random.IntN(len(tree.Stmts)) < 6 {
			statements = append(statements, text)
		}
	}
	words := slices.DeleteFunc(tokenPattern.FindAllString(strings.Join(statements, "\n")+" id", -1), func(token string) bool { return !source.IsName(token) })
	for slips, tries := 1+random.IntN(3), 0; slips > 0 && tries < 100 && len(statements) > 0; tries++ {
		at := random.IntN(len(statements))
		if mutated := mutate(random, statements[at], words); mutated != statements[at] && mutated != "" {
			statements[at] = mutated
			slips--
		}
	}
	return &source.File{Name: file.Name, Text: strings.Join(statements, "\n")}
}

// TestMutants requires that no such script panics, and that each of its errors has a place.
func TestMutants(t *testing.T) {
	var files []*source.File
	for _, path := range testfiles.Glob(t, "testdata/*.sd", "../../testdata/cases/*/*.sd", "../../examples/*.sd") {
		file, err := source.Opener(nil).Text(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	for seed := *firstMutant; seed < *firstMutant+*mutants; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		runMutant(t, seed, mutantOf(random, files[random.IntN(len(files))]))
	}
}

func runMutant(t *testing.T, seed uint64, file *source.File) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("mutant %d panics: %v\n%s\n%s", seed, cause, debug.Stack(), file.Text)
		}
	}()
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	session := script.NewSession(script.Options{Memory: 1 << 24, Work: 1e8, Threads: 1})
	program, err := session.Load(ctx, file)
	if err == nil {
		err = session.Run(ctx, program, func(script.Result) {})
	}
	if ctx.Err() != nil {
		return
	}
	for _, e := range source.List(err, source.Place{}) {
		if e.File == nil || strings.Contains(e.Message, "%!") {
			t.Errorf("mutant %d gets a poor error: %v\n%s", seed, e, file.Text)
		}
	}
}
