// The numbers in the cells of a sheet.

package table

import (
	"strings"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// plainNumber returns a cell as a script writes numbers, and whether it is one.
func plainNumber(cell string) (string, bool) {
	if textio.IsDecimal(cell) {
		return cell, true
	}
	text, percent := strings.CutSuffix(strings.TrimSpace(cell), "%")
	text = strings.Replace(strings.Replace(strings.TrimSpace(text), ",", ".", 1), "−", "-", 1)
	if percent {
		text += "e-2"
	}
	return text, textio.IsDecimal(text)
}

func isNumber(cell string) bool {
	_, ok := plainNumber(cell)
	return ok
}

// mayBeThousands reports whether a number is like 1,234 or 1.234, which differ from country to country.
func mayBeThousands(number string) bool {
	number = strings.TrimPrefix(strings.TrimSpace(number), "-")
	mark := len(number) - 4
	return mark >= 1 && mark <= 3 && (number[mark] == '.' || number[mark] == ',') && number[0] != '0' &&
		strings.Trim(number[:mark]+number[mark+1:], "0123456789") == ""
}

// checkDecimalMarks refuses a number such as 1,234 unless the other numbers, or else the separator,
// show that its mark is a decimal one. The numbers are in the columns from first up to end.
func (s *sheet) checkDecimalMarks(rows []row, first, end int) error {
	const marks = ".,"
	var certain [len(marks)]bool
	var doubtful [len(marks)]source.Place
	for _, r := range rows {
		for column, cell := range r.cells[min(first, len(r.cells)):min(end, len(r.cells))] {
			for m := range marks {
				switch {
				case strings.IndexByte(cell, marks[m]) < 0:
				case !mayBeThousands(cell):
					certain[m] = true
				case doubtful[m].File == nil:
					doubtful[m] = s.cellAt(r, first+column)
				}
			}
		}
	}
	for m, at := range doubtful {
		usual := (marks[m] == ',') == (s.separator == ';')
		if at.File != nil && (certain[1-m] || !certain[m] && !usual) {
			return at.Errorf("this number is ambiguous: its %q may be a decimal mark or may set off thousands", marks[m:m+1]).
				WithHint("save the table without thousands separators, and with one kind of decimal mark")
		}
	}
	return nil
}

// isMask reports whether a cell is -inf, which a signed table may hold.
func isMask(cell string) bool {
	return strings.HasPrefix(cell, "-") && (strings.EqualFold(cell, "-inf") || strings.EqualFold(cell, "-infinity"))
}

// truthValue returns the position that R's TRUE or FALSE, in any letter case, stands for.
func truthValue(cell string) (position int, ok bool) {
	cell = strings.TrimSpace(cell)
	if strings.EqualFold(cell, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(cell, "false")
}

// entryText is plainNumber for a cell that must be a number, so that a truth value is 1 or 0.
func entryText(cell string) (string, bool) {
	if position, ok := truthValue(cell); ok {
		return [...]string{"0", "1"}[position], true
	}
	return plainNumber(cell)
}

func notANumber(cell string, at source.Place) *source.Error {
	if cell = strings.TrimSpace(cell); cell == "" {
		return at.Errorf("this cell is empty").WithHint("write 0 for an entry that is 0")
	}
	if cell == uncomputedFormula {
		return at.Errorf("this is a formula with no saved value").WithHint("open the workbook in a spreadsheet, and save it again")
	}
	e := at.Errorf("%s is not a finite number", textio.Shown(cell))
	if strings.EqualFold(strings.TrimLeft(cell, "+-"), "inf") {
		e.Hint = "a table holds no infinity but -inf; for a log-box, save the diagram inside it, and take logbox after loading"
	}
	if textio.IsDecimal(strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "\u00a0", "", "\u202f", "").Replace(cell)) {
		e.Hint = "save the table without thousands separators"
	}
	return e
}
