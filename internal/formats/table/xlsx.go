// Excel's workbooks. Each sheet is rewritten as CSV, a line for each row, so that one reader serves both.

package table

import (
	"io"
	"strconv"
	"strings"

	"github.com/thedatashed/xlsxreader"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// readWorkbook returns the sheets that are not empty.
func readWorkbook(open source.Opener, path string) (sheets []*sheet, err error) {
	archive, err := readArchive(open, path)
	if err != nil {
		return nil, err
	}
	// The library takes a damaged sheet for a shorter one.
	for _, member := range archive.File {
		if err := unpack(io.Discard, path, member); err != nil {
			return nil, err
		}
	}
	book, err := xlsxreader.NewReaderZip(archive)
	if err != nil {
		return nil, textio.Errorf(path, "this is no Excel workbook: %v", err)
	}
	for _, name := range book.Sheets {
		file := &source.File{Name: path + "[" + name + "]"}
		if file.Text, err = sheetAsCSV(file.Name, book.ReadRows(name)); err != nil {
			return nil, err
		}
		s, err := splitSheet(file, ',')
		if err != nil {
			return nil, err
		}
		if s.name = name; len(s.rows) > 0 {
			sheets = append(sheets, s)
		}
	}
	if len(sheets) == 0 {
		return nil, textio.Errorf(path, "the file is empty")
	}
	return sheets, nil
}

func sheetAsCSV(name string, rows <-chan xlsxreader.Row) (string, error) {
	defer func() {
		for range rows { // the library's goroutine ends only once all are taken
			continue
		}
	}()
	var lines []string
	var widths []int
	widest := 1
	for r := range rows {
		if r.Error != nil {
			return "", textio.Errorf(name, "row %d cannot be read: %v", r.Index, r.Error)
		}
		var cells []string
		for _, cell := range r.Cells {
			column := max(cell.ColumnIndex(), len(cells))
			if widest = max(widest, column+1); float64(widest)*float64(max(r.Index, len(lines)+1)) > maxCells || r.Index > maxLines {
				return "", tooManyCells(name)
			}
			cells = append(append(cells, make([]string, column-len(cells))...), cellAsCSV(cell))
		}
		for len(lines) < r.Index-1 {
			lines, widths = append(lines, ""), append(widths, 1)
		}
		lines, widths = append(lines, strings.Join(cells, ",")), append(widths, len(cells))
	}
	var text strings.Builder
	for i, line := range lines {
		text.WriteString(line + strings.Repeat(",", widest-widths[i]) + "\n")
	}
	return text.String(), nil
}

func cellAsCSV(cell xlsxreader.Cell) string {
	switch x, err := strconv.ParseFloat(cell.Value, 64); {
	case cell.Type == xlsxreader.TypeBoolean:
		return strings.ToUpper(strconv.FormatBool(x != 0))
	case cell.Type == xlsxreader.TypeNumerical && cell.Value == "":
		return "=a formula with no saved value" // which must not pass for a missing one
	case cell.Type == xlsxreader.TypeNumerical && err == nil && strings.Contains(cell.Value, "."):
		return strconv.FormatFloat(x, 'g', -1, 64) // Excel writes 0.333 as 0.33300000000000002
	case !strings.ContainsAny(cell.Value, ",\"\r\n"):
		return cell.Value
	}
	return `"` + strings.ReplaceAll(cell.Value, `"`, `""`) + `"`
}
