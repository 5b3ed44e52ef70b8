package lang

import (
	"strings"
	"testing"

	"sdc/internal/source"
)

func addSeeds(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(randomScript(seed))
	}
	for _, example := range examples(f, "errors.txt") {
		text, _, _ := strings.Cut(example, ">> ")
		f.Add(text)
	}
	for _, example := range examples(f, "format.txt") {
		text, _, _ := strings.Cut(example, "====")
		f.Add(text)
	}
}

func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		script, scriptErr := Parse(fileOf(text))
		entry, entryErr := ParseEntry(fileOf(text))
		_, exprErr := ParseExpr(fileOf(text))
		checkSpans(t, script)
		checkSpans(t, entry)
		if new(Entry).Incomplete(text) && entryErr == nil {
			t.Error("an entry that parses is incomplete")
		}
		if scriptErr == nil && (entryErr != nil || shape(script.Stmts) != shape(entry.Stmts)) {
			t.Errorf("a script means something else as an entry: %v", entryErr)
		}
		for _, err := range []error{scriptErr, entryErr, exprErr} {
			for _, e := range source.List(err, source.Place{}) {
				vague := strings.Contains(e.Message, "something else") && !strings.Contains(text, "something else")
				if e.File == nil || e.Start > e.End || int(e.End) > len(text) || vague || strings.ContainsAny(e.Message+e.Hint, "\r\n") {
					t.Errorf("a poor error: %#v", e)
				}
			}
		}
	})
}

func FuzzFormat(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(fileOf(text)); err == nil {
			checkFormat(t, text)
		}
	})
}
