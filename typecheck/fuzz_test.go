package typecheck_test

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/internal/testfiles"
	"sdc/lang"
	"sdc/typecheck"
)

func noFiles(string) (fs.File, error) { return nil, fs.ErrNotExist }

// FuzzCheck requires that any text is checked without a panic, and that each error has a place in it.
func FuzzCheck(f *testing.F) {
	for _, pattern := range []string{"../testdata/cases/*/*.sd", "../internal/script/testdata/*.*", "../examples/*.sd"} {
		paths := testfiles.Glob(f, pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			parts := strings.Split(string(text), "\n---\n")
			f.Add(parts[0])
			for _, part := range parts[1:] {
				f.Add(parts[0] + "\n" + part)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		file := &source.File{Name: "fuzz.sd", Text: text}
		tree, _ := lang.Parse(file)
		var facts []typecheck.Fact
		session := script.NewSession(script.Options{Memory: 1 << 24, Open: noFiles, Observe: func(f typecheck.Fact) { facts = append(facts, f) }})
		_, err := session.Check(ctx, tree)
		if ctx.Err() != nil {
			return
		}
		for _, e := range source.List(err, source.Place{}) {
			if e.File != file || int(e.End) > len(text) || strings.Contains(e.Message, "%!") && !strings.Contains(text, "%!") {
				t.Errorf("a bad error: %v", e)
			}
		}
		for _, fact := range facts[:min(len(facts), 1000)] {
			if shown := fact.Type(); fact.Place.File != file {
				t.Errorf("a fact is outside the file: %s is %s", fact.Place, shown)
			}
		}
	})
}
