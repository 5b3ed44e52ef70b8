// What all text formats share: their decimal numbers, and the wording of their errors.

package textio

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"sdc/internal/source"
)

// ReadText returns a text file, with the line ends of old Mac programs made ordinary.
func ReadText(open source.Opener, path string) (*source.File, error) {
	file, err := open.Text(path)
	if err != nil {
		return nil, err
	}
	if strings.Contains(file.Text, "\x00") {
		return nil, Errorf(path, "the file has a zero byte, so it is not text, or is UTF-16 without a byte-order mark").
			WithHint(SaveAsUTF8)
	}
	if !strings.Contains(file.Text, "\n") {
		file.Text = strings.ReplaceAll(file.Text, "\r", "\n")
	}
	return file, nil
}

// SaveAsUTF8 is the hint for text in another encoding.
const SaveAsUTF8 = "save the file as UTF-8"

// Errorf returns an error about a file as a whole. The caller puts it where the file is named.
func Errorf(path, format string, args ...any) *source.Error {
	return source.Place{}.Errorf("%s: %s", path, fmt.Sprintf(format, args...))
}

// Span returns the span between two offsets.
func Span(start, end int) source.Span { return source.Span{Start: int32(start), End: int32(end)} }

// Shown returns a user's text as a message shows it: short, and quoted unless it is a name or a number.
func Shown(text string) string {
	const longest = 60
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	if IsDecimal(text) {
		return text
	}
	return source.Quote(text)
}

// Listed shows the first few of some texts.
func Listed(texts []string) string {
	const most = 8
	var parts []string
	for _, text := range texts[:min(len(texts), most)] {
		parts = append(parts, Shown(text))
	}
	if len(texts) > most {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", ")
}

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsDecimal reports whether all of text is one number.
func IsDecimal(text string) bool {
	_, length := LeadingDecimal(text)
	return length > 0 && length == len(text)
}

var exactPowersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
}

// LeadingDecimal returns the number with which text starts, and its length, which is 0 if there is none.
// A number that is too large or too small for float64 is NaN.
func LeadingDecimal(text string) (x float64, length int) {
	i := 0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		i++
	}
	first, decimals := i, 0
	var mantissa uint64
	for ; i < len(text) && IsDigit(text[i]); i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	digits := i - first
	if i < len(text) && text[i] == '.' {
		for i++; i < len(text) && IsDigit(text[i]); i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
			decimals++
		}
		digits += decimals
	}
	if digits == 0 {
		return 0, 0
	}
	length = i + exponentLength(text[i:])
	if length == i && first == 0 && digits < len(exactPowersOfTen) {
		// Both sides are exact, so the quotient is correctly rounded (Clinger).
		return float64(int64(mantissa)) / exactPowersOfTen[decimals], length
	}
	x, err := strconv.ParseFloat(text[:length], 64)
	if err != nil || x == 0 && strings.ContainsAny(text[:i], "123456789") {
		return math.NaN(), length
	}
	return x + 0, length // -0 + 0 is 0
}

func exponentLength(text string) int {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	i := 1
	if text[i] == '-' || text[i] == '+' {
		i++
	}
	first := i
	for i < len(text) && IsDigit(text[i]) {
		i++
	}
	if i == first {
		return 0
	}
	return i
}

// SyntaxError returns a fault in JSON text at its place, or nil if err is of another kind.
func SyntaxError(file *source.File, err error) *source.Error {
	fault, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return nil
	}
	return file.At(Span(max(int(fault.Offset)-1, 0), int(fault.Offset))).Errorf("this is not JSON: %v", fault)
}

// NoLimit is more than any count.
const NoLimit = math.MaxInt

// WriteBuffer is the size of the buffer that a writer puts before its file.
const WriteBuffer = 1 << 16
