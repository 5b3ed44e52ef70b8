// The files that one script loads, each parsed once.

package table

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// Files reads tables and logs. It keeps the sheets that logs come from, so that a file is parsed once however many
// of its columns are loaded. Use a new one for each reading of a script.
type Files struct {
	Open source.Opener
	// Notice, if it is not nil, is told where a file was not read to the letter.
	Notice func(string)

	// These go by path.
	sheets   map[string]parsed
	archives map[string]*zip.Reader
}

// parsed is the sheets of a file, or why it was refused.
type parsed struct {
	sheets []*sheet
	err    error
}

func remember[T any](cache *map[string]T, path string, contents T) {
	if *cache == nil {
		*cache = map[string]T{}
	}
	(*cache)[path] = contents
}

// A Ref is the strings of a load: a path, and then the names of a sheet, an array or columns.
type Ref struct {
	Path  string
	Names []string
}

func (f *Files) noticef(path, format string, args ...any) {
	if f.Notice != nil {
		f.Notice(path + ": " + fmt.Sprintf(format, args...))
	}
}

func (r Ref) isArray() bool {
	return source.Extension(r.Path) == ".npy" || source.Extension(r.Path) == ".npz"
}

func (r Ref) isSheet() bool {
	switch source.Extension(r.Path) {
	case ".csv", ".tsv", ".txt", ".xlsx":
		return true
	}
	return false
}

// atMost returns an error if r has more than so many names.
func (r Ref) atMost(names int) error {
	if len(r.Names) <= names {
		return nil
	}
	return textio.Errorf(r.Path, "there is nothing for %s to pick", textio.Shown(r.Names[names])).WithHint("leave it out")
}

// sheetsOf returns the sheets that r may mean, and r without the name of a sheet. A CSV file is one sheet.
func (f *Files) sheetsOf(r Ref) ([]*sheet, Ref, error) {
	file, ok := f.sheets[r.Path]
	if !ok {
		file.sheets, file.err = readSheets(f.Open, r.Path)
		remember(&f.sheets, r.Path, file)
	}
	if file.err != nil {
		return nil, r, file.err
	}
	sheets := file.sheets
	if source.Extension(r.Path) != ".xlsx" || len(r.Names) == 0 {
		return sheets, r, nil
	}
	for _, s := range sheets {
		if fold(s.name) == fold(r.Names[0]) {
			return []*sheet{s}, Ref{r.Path, r.Names[1:]}, nil
		}
	}
	if len(sheets) > 1 && len(withColumn(sheets, r.Names[0])) == 0 {
		return nil, r, textio.Errorf(r.Path, "there is no sheet or column %s", textio.Shown(r.Names[0])).
			WithHint(source.Choices(r.Names[0], sheetNames(sheets), "the sheets"))
	}
	return sheets, r, nil
}

// sheet returns the one sheet that r means, and the names of its columns, of which there may be so many.
func (f *Files) sheet(r Ref, columns int) (*sheet, []string, error) {
	sheets, r, err := f.sheetsOf(r)
	if err != nil {
		return nil, nil, err
	}
	if len(sheets) > 1 && len(r.Names) > 0 {
		sheets = withColumn(sheets, r.Names[0])
	}
	if len(sheets) > 1 {
		return nil, nil, textio.Errorf(r.Path, "this may mean any of the sheets %s", textio.Listed(sheetNames(sheets))).
			WithHint(fmt.Sprintf("name the sheet after the file, as in load(%q, %q, …)", r.Path, sheets[0].name))
	}
	if len(sheets[0].rows) == 0 {
		return nil, nil, textio.Errorf(r.Path, "the file is empty")
	}
	return sheets[0], r.Names, r.atMost(columns)
}

// withTableSheet names the one sheet of a workbook that has numbers, if r names nothing. The others are notes.
func (f *Files) withTableSheet(r Ref) Ref {
	sheets, _, _ := f.sheetsOf(r) // the caller meets the same error
	if len(r.Names) > 0 || len(sheets) < 2 {
		return r
	}
	sheets = slices.DeleteFunc(slices.Clone(sheets), func(s *sheet) bool {
		return !slices.ContainsFunc(s.rows, func(r row) bool { return slices.ContainsFunc(r.cells, isNumber) })
	})
	if len(sheets) == 1 {
		r.Names = []string{sheets[0].name}
	}
	return r
}

func readSheets(open source.Opener, path string) ([]*sheet, error) {
	if source.Extension(path) == ".xlsx" {
		return readWorkbook(open, path)
	}
	file, err := textio.ReadText(open, path)
	if err != nil {
		return nil, err
	}
	s, err := splitSheet(file, separatorOf(file.Text))
	if err != nil && !strings.ContainsAny(file.Text, ",;\t") { // R's write.table puts spaces between quoted cells
		if spaced, err := splitSheet(file, ' '); err == nil {
			return []*sheet{spaced}, nil
		}
	}
	return []*sheet{s}, err
}

func withColumn(sheets []*sheet, name string) (having []*sheet) {
	for _, s := range sheets {
		if s.hasColumn(name) {
			having = append(having, s)
		}
	}
	return having
}

func sheetNames(sheets []*sheet) []string {
	names := make([]string, len(sheets))
	for i, s := range sheets {
		names[i] = s.name
	}
	return names
}
