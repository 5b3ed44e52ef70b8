// A wire made of the labels that a column has.

package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// Labels returns the different labels of a column, sorted: by value, if all are numbers.
func (f *Files) Labels(r Ref) ([]string, error) {
	if r.isArray() {
		return nil, textio.Errorf(r.Path, "an array holds positions, and no labels").WithHint("give the wire's size, as in wire X = 3")
	}
	found := &anyLabels{seen: map[string]bool{}}
	c, err := f.column(r, found)
	if err != nil {
		return nil, err
	}
	if len(r.Names) == 0 && c.width == 1 && len(c.body) > 1 && isWord(c.body[0].cell(0)) {
		// Any word might be a label, so the first is a header only if it does not come again.
		if first := c.body[0].cell(0); !slices.ContainsFunc(c.body[1:], func(r row) bool { return r.cell(0) == first }) {
			return nil, c.at(c.body[0]).Errorf("%s is ambiguous: it may be a header or a label", textio.Shown(first)).WithHint(nameTheColumn)
		}
	}
	if clear(found.seen); len(r.Names) > 0 {
		found.header = r.Names[len(r.Names)-1]
	}
	if _, err := c.read(found); err != nil {
		return nil, err
	}
	if len(found.seen) == 0 {
		return nil, textio.Errorf(r.Path, "the column has no labels")
	}
	labels, spelt := found.sorted(), map[string]string{}
	for _, label := range labels {
		if other, ok := spelt[fold(label)]; ok {
			f.noticef(r.Path, "%s and %s are spelt nearly alike, and are taken as two labels", textio.Shown(other), textio.Shown(label))
			break
		}
		spelt[fold(label)] = label
	}
	return labels, nil
}

// anyLabels is a domain that takes every text, and collects them.
type anyLabels struct {
	seen   map[string]bool
	header string
}

func (a *anyLabels) parse(cell string) (float64, bool) {
	switch {
	case a.seen[cell]:
	case isMissing(cell):
		return math.NaN(), true
	case !utf8.ValidString(cell) || cell == a.header:
		return 0, false
	default:
		a.seen[cell] = true
	}
	return 0, true
}

func (a *anyLabels) refuse(cell string, at source.Place) *source.Error {
	if cell == a.header {
		return at.Errorf("this is the header again").WithHint("remove the line, or if it is a label, rename the column")
	}
	return at.Errorf("%s is not UTF-8", textio.Shown(cell)).WithHint(textio.SaveAsUTF8)
}

func (*anyLabels) heads(string) bool  { return false }
func (*anyLabels) nearly(string) bool { return false }

func (a *anyLabels) sorted() []string {
	labels := make([]string, 0, len(a.seen))
	for cell := range a.seen {
		label := norm.NFC.String(strings.TrimSpace(cell))
		if bare, isMarked := strings.CutPrefix(label, "'"); isMarked && looksLikeFormula(bare) {
			label = bare
		}
		labels = append(labels, label)
	}
	if !allNumbers(labels) {
		slices.Sort(labels)
		return slices.Compact(labels)
	}
	values := make(map[string]float64, len(labels))
	for i, label := range labels {
		// pandas writes 2 as 2.0 in a column that has gaps. Plain digits, as in 007, keep their spelling.
		if strings.Trim(label, "0123456789") != "" {
			labels[i] = fold(label)
		}
		values[labels[i]], _ = numbers{}.parse(label)
	}
	slices.SortFunc(labels, func(a, b string) int { return cmp.Or(cmp.Compare(values[a], values[b]), strings.Compare(a, b)) })
	return slices.Compact(labels)
}
