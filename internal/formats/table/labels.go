// Finding a label or a column name as people type it, and keeping one from becoming a formula.

package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"sdc/diagram"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// What a search gives instead of a position.
const (
	noneFits   = -1
	severalFit = -2
)

// A labelIndex finds the values of a wire by their labels.
type labelIndex struct {
	wire   *diagram.Wire
	known  map[string]int // the labels, and other spellings that were met
	folded map[string]int // made when first needed
}

func indexLabels(w *diagram.Wire) *labelIndex {
	index := &labelIndex{wire: w, known: make(map[string]int, len(w.Labels))}
	for i, label := range w.Labels {
		index.known[label] = i
	}
	for i, label := range w.Labels {
		if looksLikeFormula(label) {
			index.known[asText(label)] = i
		}
	}
	return index
}

// LabelFinder returns a function that gives the position of a label on w, or a negative number.
// Another letter case or Unicode form will do where only one label fits.
func LabelFinder(w *diagram.Wire) func(text string) int { return indexLabels(w).find }

func indexEach(t diagram.Type) []*labelIndex {
	indices := make([]*labelIndex, len(t))
	for i, w := range t {
		indices[i] = indexLabels(w)
	}
	return indices
}

// find returns the position that text names, or else noneFits or severalFit.
func (x *labelIndex) find(text string) int {
	if x.wire.Labels == nil {
		position, err := strconv.Atoi(text)
		if err != nil {
			position, err = strconv.Atoi(fold(text))
		}
		if truth, ok := truthValue(text); err != nil && ok && x.wire.Size == 2 {
			return truth
		}
		if err != nil || position < 0 || position >= x.wire.Size {
			return noneFits
		}
		return position
	}
	position, ok := x.known[text]
	if !ok {
		position, ok = x.known[strings.TrimSpace(text)]
	}
	if !ok {
		if position = x.findFolded(text); position >= 0 {
			x.known[text] = position
		}
	}
	return position
}

func (x *labelIndex) findFolded(text string) int {
	if x.folded == nil {
		x.folded = make(map[string]int, len(x.wire.Labels))
		for position, label := range x.wire.Labels {
			key := fold(label)
			if _, taken := x.folded[key]; taken {
				position = severalFit
			}
			x.folded[key] = position
		}
	}
	if position, ok := x.folded[fold(text)]; ok {
		return position
	}
	if truth, ok := truthValue(text); ok && x.wire.Size == 2 {
		if position, ok := x.known[strconv.Itoa(truth)]; ok && slices.Contains(x.wire.Labels, strconv.Itoa(1-truth)) {
			return position
		}
	}
	return noneFits
}

// unknown returns the error for a text that find does not find.
func (x *labelIndex) unknown(text string, at source.Place) *source.Error {
	w, text := x.wire, strings.TrimSpace(text)
	switch {
	case !utf8.ValidString(text):
		return at.Errorf("%s is not UTF-8", textio.Shown(text)).WithHint(textio.SaveAsUTF8)
	case w.Labels == nil:
		return at.Errorf("%s is not a value of %s, whose values are 0 to %d", textio.Shown(text), w.Name, w.Size-1)
	case x.find(text) == severalFit:
		fitting := slices.DeleteFunc(slices.Clone(w.Labels), func(label string) bool { return fold(label) != fold(text) })
		return at.Errorf("%s is ambiguous: it fits the labels %s of %s", textio.Shown(text), textio.Listed(fitting), w.Name).
			WithHint("spell it exactly as one of them")
	}
	return at.Errorf("%s is not a label of %s", textio.Shown(text), w.Name).WithHint(w.Hint(text))
}

// fold returns one text for all spellings of a label: in any letter case, Unicode form and spacing,
// and for a number with any decimals.
func fold(text string) string {
	text = strings.Join(strings.Fields(norm.NFKC.String(cases.Fold().String(text))), " ")
	const exactDigits = 15
	if number := strings.Replace(text, ",", ".", 1); textio.IsDecimal(number) && !mayBeThousands(text) {
		mantissa, _, _ := strings.Cut(number, "e")
		x, _ := textio.LeadingDecimal(number)
		// numpy.savetxt writes 0.1 as 1.000000000000000056e-01.
		isExact := len(strings.TrimRight(mantissa, "0")) <= exactDigits || number == strconv.FormatFloat(x, 'e', 18, 64)
		if isExact && x > -1e15 && x < 1e15 {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return text
}

// jointWire returns one wire for all of t, whose labels are those of t's wires with spaces between.
func jointWire(t diagram.Type) *diagram.Wire {
	if len(t) == 1 {
		return t[0]
	}
	joint := &diagram.Wire{Name: t.String(), Size: int(t.Entries())}
	for i := range joint.Size {
		joint.Labels = append(joint.Labels, jointLabel(t, i))
	}
	return joint
}

func jointLabel(t diagram.Type, index int) string { return strings.Join(t.Labels(index), " ") }

// looksLikeFormula reports whether a spreadsheet would compute a label, or show an empty cell for it.
func looksLikeFormula(label string) bool {
	bare := strings.TrimLeft(label, "' \t\r\n")
	return bare == "" || strings.ContainsAny(bare[:1], "=+@") || bare[0] == '-' && !textio.IsDecimal(bare)
}

// asText returns a label as a cell that a spreadsheet keeps as text.
func asText(label string) string {
	if looksLikeFormula(label) {
		return "'" + label
	}
	return label
}
