// The words, strings and numbers of the text formats. A reader stops at its first fault by calling
// source.Fail or failf, and parseFile returns that fault.

package formats

import (
	"math"
	"strconv"
	"strings"

	"sdc/internal/source"
)

func failf(at source.Place, format string, args ...any) { source.Fail(at.Errorf(format, args...)) }

func parseFile[T any](open source.Opener, path string, parse func(*source.File) T) (result T, err error) {
	file, err := readText(open, path)
	if err != nil {
		return result, err
	}
	if fault := source.Attempt(func() { result = parse(file) }); fault != nil {
		return result, fault
	}
	return result, nil
}

// A syntax says how a format splits its text. A word is a run of any other characters.
type syntax struct {
	punctuation string
	separators  string // they count as spaces
	lineComment byte   // if it is not 0
	cComments   bool
	// unescape gives the meaning of the text between two quotes. If it is nil, a backslash is no escape.
	unescape func(string) string
}

type class uint8

const (
	wordClass class = iota
	spaceClass
	punctuationClass
	commentClass
	mixedClass // starts a C comment or a no-break space, or else is part of a word
)

// A word is a name or a value, without its quotes.
type word struct {
	text string
	source.Span
}

// A scanner always rests at the start of a token, or at the end of the text.
type scanner struct {
	file     *source.File
	text     string
	offset   int
	classes  [256]class
	unescape func(string) string
}

func newScanner(file *source.File, syntax syntax) *scanner {
	s := &scanner{file: file, text: file.Text, unescape: syntax.unescape}
	for _, c := range []byte(syntax.punctuation + `"`) {
		s.classes[c] = punctuationClass
	}
	for _, c := range []byte(syntax.separators + " \t\r\n\f\v\x1a") { // DOS ends a file with \x1a
		s.classes[c] = spaceClass
	}
	s.classes[syntax.lineComment] = commentClass
	s.classes[noBreakSpace[0]] = mixedClass
	if syntax.cComments {
		s.classes['/'] = mixedClass
	}
	s.moveTo(0)
	return s
}

// moveTo goes to the first token at or after an offset.
func (s *scanner) moveTo(i int) {
	text := s.text
	for {
		for i < len(text) && s.classes[text[i]] == spaceClass {
			i++
		}
		if i == len(text) || s.classes[text[i]] < commentClass || s.inWord(i) {
			s.offset = i
			return
		}
		i = s.afterBlank(i)
	}
}

// afterBlank returns the end of the comment or no-break space at an offset.
func (s *scanner) afterBlank(i int) int {
	if strings.HasPrefix(s.text[i:], noBreakSpace) {
		return i + len(noBreakSpace)
	}
	if strings.HasPrefix(s.text[i:], "/*") {
		length := strings.Index(s.text[i+2:], "*/")
		if length < 0 {
			failf(s.file.At(span(i, i+2)), "this comment is never closed")
		}
		return i + length + 4
	}
	if length := strings.IndexByte(s.text[i:], '\n'); length >= 0 {
		return i + length
	}
	return len(s.text)
}

func (s *scanner) inWord(i int) bool {
	class := s.classes[s.text[i]]
	return class == wordClass || class == mixedClass && !startsBlank(s.text[i:])
}

// noBreakSpace comes with text that is copied from a page.
const noBreakSpace = "\u00a0"

func startsBlank(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, noBreakSpace)
}

func (s *scanner) atEnd() bool { return s.offset == len(s.text) }

func (s *scanner) at(c byte) bool { return s.offset < len(s.text) && s.text[s.offset] == c }

// peek returns the unquoted word that comes next, or "".
func (s *scanner) peek() string {
	end := s.offset
	for end < len(s.text) && (s.classes[s.text[end]] == wordClass || s.inWord(end)) { // the first test saves a call
		end++
	}
	return s.text[s.offset:end]
}

// here returns the place of the next token, or of the last character if there is none.
func (s *scanner) here() source.Place {
	if s.atEnd() {
		end := len(strings.TrimRight(s.text, " \t\r\n"))
		return s.file.At(span(end, end))
	}
	return s.file.At(span(s.offset, s.offset+max(len(s.peek()), 1)))
}

// unexpected fails at the next token.
func (s *scanner) unexpected(expected string) {
	if s.atEnd() {
		failf(s.here(), "expected %s, but the file ends", expected)
	}
	failf(s.here(), "expected %s, but found %s", expected, shown(s.here().Text()))
}

func (s *scanner) accept(c byte) bool {
	if !s.at(c) {
		return false
	}
	s.moveTo(s.offset + 1)
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.unexpected(strconv.Quote(string(c)))
	}
}

// acceptKeyword passes over a word in any letter case.
func (s *scanner) acceptKeyword(keyword string) bool {
	if !strings.EqualFold(s.peek(), keyword) {
		return false
	}
	s.moveTo(s.offset + len(keyword))
	return true
}

// word reads a word or a quoted string.
func (s *scanner) word(expected string) word {
	start, text := s.offset, s.peek()
	end := start + len(text)
	switch {
	case s.at('"'):
		text, end = s.quoted()
	case text == "":
		s.unexpected(expected)
	}
	s.moveTo(end)
	return word{text, span(start, end)}
}

func (s *scanner) quoted() (text string, end int) {
	for i := s.offset + 1; i < len(s.text); i++ {
		switch {
		case s.text[i] == '"' && s.unescape != nil:
			return s.unescape(s.text[s.offset+1 : i]), i + 1
		case s.text[i] == '"':
			return s.text[s.offset+1 : i], i + 1
		case s.text[i] == '\\' && s.unescape != nil:
			i++
		case s.text[i] == '\n' && s.unescape == nil:
			i = len(s.text)
		}
	}
	failf(s.here(), "this quote is never closed")
	return "", 0
}

// skip passes over one token.
func (s *scanner) skip(expected string) {
	if s.atEnd() || s.at('"') || s.inWord(s.offset) {
		s.word(expected)
	} else {
		s.moveTo(s.offset + 1)
	}
}

// number reads a number, if one comes next.
func (s *scanner) number() (x float64, ok bool) {
	x, length := leadingDecimal(s.text[s.offset:])
	end := s.offset + length
	if length == 0 || end < len(s.text) && s.inWord(end) {
		return 0, false
	}
	if math.IsNaN(x) {
		failf(s.here(), "%s is outside the range of float64", shown(s.peek()))
	}
	s.moveTo(end)
	return x, true
}

// weights appends the numbers that come next, up to a limit on the length of the list. None may be negative.
func (s *scanner) weights(list []float64, limit int) []float64 {
	for len(list) < limit {
		start := s.offset
		x, ok := s.number()
		if !ok {
			break
		}
		if x < 0 {
			s.offset = start
			failf(s.here(), "%s is negative, and no probability is", shown(s.peek()))
		}
		list = append(list, x)
	}
	return list
}

// numbers appends the numbers that come next, of either sign.
func (s *scanner) numbers(list []float64) []float64 {
	for x, ok := s.number(); ok; x, ok = s.number() {
		list = append(list, x)
	}
	return list
}

// nestedNumbers appends those up to a ";", in any round brackets that match. Each run of them is taken by read.
func (s *scanner) nestedNumbers(list []float64, read func([]float64) []float64) []float64 {
	for depth := 0; depth > 0 || !s.at(';'); {
		before := len(list)
		switch list = read(list); {
		case len(list) > before:
		case s.accept('('):
			depth++
		case depth > 0 && s.accept(')'):
			depth--
		default:
			s.unexpected("a number or a matching bracket")
		}
	}
	return list
}

// count reads a whole number.
func (s *scanner) count(expected string) (int, source.Span) {
	text := s.peek()
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		s.unexpected(expected)
	}
	return n, s.word(expected).Span
}
