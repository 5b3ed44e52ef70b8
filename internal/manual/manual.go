// Package manual describes the built-in names and the standard library, from their comments.
package manual

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sdc/internal/source"
	"sdc/stdlib"
	"sdc/typecheck"
)

// An Entry describes one name.
type Entry struct {
	Name string
	// Heading is how the name is used, with its types.
	Heading string
	// Doc is the comment, without its references to the paper. Those are in Paper.
	Doc   string
	Paper []string
	Place source.Place
}

type section struct {
	title, introduction string
	entries             []Entry
}

var sections = sync.OnceValue(func() []section { return append(builtinSections(), librarySections()...) })

// Entries yields every entry, in the order of the manual.
func Entries(yield func(Entry) bool) {
	for _, s := range sections() {
		for _, e := range s.entries {
			if !yield(e) {
				return
			}
		}
	}
}

// Names yields the name of every entry.
func Names(yield func(string) bool) { Entries(func(e Entry) bool { return yield(e.Name) }) }

// Lookup returns the entry of a name. Its error suggests others.
func Lookup(name string) (Entry, error) {
	var related []string
	for e := range Entries {
		if e.Name == name {
			return e, nil
		}
		if strings.Contains(strings.ToLower(e.Name+" "+e.Doc), strings.ToLower(name)) {
			related = append(related, e.Name)
		}
	}
	hint := source.Suggest(name, Names)
	if hint == "" && len(related) > 0 {
		const listed = 8
		hint = "these mention it: " + strings.Join(related[:min(len(related), listed)], ", ")
	}
	return Entry{}, source.Place{}.Errorf("nothing built in or in the standard library is called %s", name).
		WithHint(cmp.Or(hint, "sdc doc lists all the names"))
}

// Comment returns the comment lines directly above the line of a place, without their marks.
func Comment(at source.Place) string {
	var lines []string
	for line := at.Line() - 1; line > 0; line-- {
		text, isComment := strings.CutPrefix(strings.TrimSpace(at.File.At(at.File.LineSpan(line)).Text()), "#")
		if !isComment {
			break
		}
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(text, "#")))
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

var citation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s\(((?:(?:Section|Definition|Proposition|Theorem|Lemma|Remark|Example)s? [^()]+)|\d+)\)`)
})

func newEntry(heading string, name source.Place) Entry {
	comment := Comment(name)
	e := Entry{Name: name.Text(), Heading: heading, Doc: citation().ReplaceAllString(comment, ""), Place: name}
	for _, match := range citation().FindAllStringSubmatch(comment, -1) {
		cited := match[1]
		if !strings.Contains(cited, " ") {
			cited = "equation (" + cited + ")"
		}
		e.Paper = append(e.Paper, cited)
	}
	return e
}

func builtinSections() []section {
	var all []section
	file, start := stdlib.Builtins(), 0
	for line := range strings.Lines(file.Text) {
		text := strings.TrimSpace(line)
		opening, opens := strings.CutPrefix(text, "## ")
		switch last := len(all) - 1; {
		case opens && (last < 0 || all[last].entries != nil):
			all = append(all, section{title: opening})
		case opens:
			all[last].introduction = opening
		case text != "" && text[0] != '#':
			name := source.Span{Start: int32(start), End: int32(start + strings.IndexAny(text, "[( "))}
			all[last].entries = append(all[last].entries, newEntry(text, file.At(name)))
		}
		start += len(line)
	}
	return all
}

// librarySections has a section for each file. The comment that opens it starts with the title.
func librarySections() []section {
	defs := typecheck.Predeclared()
	slices.SortFunc(defs, func(a, b typecheck.Fact) int { return cmp.Compare(a.Definition.Start, b.Definition.Start) })
	var all []section
	for _, file := range stdlib.Files() {
		opening, _, _ := strings.Cut(strings.ReplaceAll(file.Text, "\r", ""), "\n\n")
		opening = strings.TrimPrefix(strings.ReplaceAll(opening, "\n# ", "\n"), "# ")
		title, introduction := opening, ""
		if end := strings.IndexAny(opening, "(:."); end >= 0 {
			title = strings.TrimSpace(opening[:end])
			introduction = opening
			if _, rest, _ := strings.Cut(opening, ")."); opening[end] == '(' {
				introduction = strings.TrimSpace(rest)
			}
		}
		s := section{title: title, introduction: introduction}
		for _, def := range defs {
			if at := def.Definition; at.File != nil && at.File.Name == file.Name {
				s.entries = append(s.entries, newEntry(strings.TrimPrefix(def.Type(), "def "), at))
			}
		}
		all = append(all, s)
	}
	return all
}
