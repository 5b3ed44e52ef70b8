// The words, strings and numbers of the text formats. A reader stops at its first fault by calling
// source.Fail or Failf, and ParseFile returns that fault.

package textio

import (
	"math"
	"strconv"
	"strings"

	"sdc/internal/source"
)

// Failf stops a reader at a fault.
func Failf(at source.Place, format string, args ...any) { source.Fail(at.Errorf(format, args...)) }

// ParseFile gives a text file to parse, and returns the fault at which that stops, if any.
func ParseFile[T any](open source.Opener, path string, parse func(*source.File) T) (result T, err error) {
	file, err := ReadText(open, path)
	if err != nil {
		return result, err
	}
	if fault := source.Attempt(func() { result = parse(file) }); fault != nil {
		return result, fault
	}
	return result, nil
}

// A Syntax says how a format splits its text. A word is a run of any other characters.
type Syntax struct {
	Punctuation string
	Separators  string // they count as spaces
	LineComment byte   // if it is not 0
	CComments   bool
	// Unescape gives the meaning of the text between two quotes. If it is nil, a backslash is no escape.
	Unescape func(string) string
}

type class uint8

const (
	wordClass class = iota
	spaceClass
	punctuationClass
	commentClass
	mixedClass // starts a C comment or a no-break space, or else is part of a word
)

// A Word is a name or a value, without its quotes.
type Word struct {
	Text string
	source.Span
}

// A Scanner always rests at the start of a token, or at the end of the text.
type Scanner struct {
	File     *source.File
	Text     string
	Offset   int
	classes  [256]class
	unescape func(string) string
}

// NewScanner returns a scanner at the first token of a file.
func NewScanner(file *source.File, syntax Syntax) *Scanner {
	s := &Scanner{File: file, Text: file.Text, unescape: syntax.Unescape}
	for _, c := range []byte(syntax.Punctuation + `"`) {
		s.classes[c] = punctuationClass
	}
	for _, c := range []byte(syntax.Separators + " \t\r\n\f\v\x1a") { // DOS ends a file with \x1a
		s.classes[c] = spaceClass
	}
	s.classes[syntax.LineComment] = commentClass
	s.classes[NoBreakSpace[0]] = mixedClass
	if syntax.CComments {
		s.classes['/'] = mixedClass
	}
	s.MoveTo(0)
	return s
}

// MoveTo goes to the first token at or after an offset.
func (s *Scanner) MoveTo(i int) {
	text := s.Text
	for {
		for i < len(text) && s.classes[text[i]] == spaceClass {
			i++
		}
		if i == len(text) || s.classes[text[i]] < commentClass || s.inWord(i) {
			s.Offset = i
			return
		}
		i = s.afterBlank(i)
	}
}

// afterBlank returns the end of the comment or no-break space at an offset.
func (s *Scanner) afterBlank(i int) int {
	if strings.HasPrefix(s.Text[i:], NoBreakSpace) {
		return i + len(NoBreakSpace)
	}
	if strings.HasPrefix(s.Text[i:], "/*") {
		length := strings.Index(s.Text[i+2:], "*/")
		if length < 0 {
			Failf(s.File.At(Span(i, i+2)), "this comment is never closed")
		}
		return i + length + 4
	}
	if length := strings.IndexByte(s.Text[i:], '\n'); length >= 0 {
		return i + length
	}
	return len(s.Text)
}

func (s *Scanner) inWord(i int) bool {
	class := s.classes[s.Text[i]]
	return class == wordClass || class == mixedClass && !startsBlank(s.Text[i:])
}

// NoBreakSpace comes with text that is copied from a page.
const NoBreakSpace = "\u00a0"

func startsBlank(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, NoBreakSpace)
}

// AtEnd reports whether no token is left.
func (s *Scanner) AtEnd() bool { return s.Offset == len(s.Text) }

// At reports whether the next token starts with c.
func (s *Scanner) At(c byte) bool { return s.Offset < len(s.Text) && s.Text[s.Offset] == c }

// Peek returns the unquoted word that comes next, or "".
func (s *Scanner) Peek() string {
	end := s.Offset
	for end < len(s.Text) && (s.classes[s.Text[end]] == wordClass || s.inWord(end)) { // the first test saves a call
		end++
	}
	return s.Text[s.Offset:end]
}

// Here returns the place of the next token, or of the last character if there is none.
func (s *Scanner) Here() source.Place {
	if s.AtEnd() {
		end := len(strings.TrimRight(s.Text, " \t\r\n"))
		return s.File.At(Span(end, end))
	}
	return s.File.At(Span(s.Offset, s.Offset+max(len(s.Peek()), 1)))
}

// Unexpected fails at the next token.
func (s *Scanner) Unexpected(expected string) {
	if s.AtEnd() {
		Failf(s.Here(), "expected %s, but the file ends", expected)
	}
	Failf(s.Here(), "expected %s, but found %s", expected, Shown(s.Here().Text()))
}

// Accept passes over the mark c, if it comes next.
func (s *Scanner) Accept(c byte) bool {
	if !s.At(c) {
		return false
	}
	s.MoveTo(s.Offset + 1)
	return true
}

// Expect passes over the mark c, and fails if it does not come next.
func (s *Scanner) Expect(c byte) {
	if !s.Accept(c) {
		s.Unexpected(strconv.Quote(string(c)))
	}
}

// AcceptKeyword passes over a word in any letter case.
func (s *Scanner) AcceptKeyword(keyword string) bool {
	if !strings.EqualFold(s.Peek(), keyword) {
		return false
	}
	s.MoveTo(s.Offset + len(keyword))
	return true
}

// Word reads a word or a quoted string.
func (s *Scanner) Word(expected string) Word {
	start, text := s.Offset, s.Peek()
	end := start + len(text)
	switch {
	case s.At('"'):
		text, end = s.quoted()
	case text == "":
		s.Unexpected(expected)
	}
	s.MoveTo(end)
	return Word{text, Span(start, end)}
}

func (s *Scanner) quoted() (text string, end int) {
	for i := s.Offset + 1; i < len(s.Text); i++ {
		switch {
		case s.Text[i] == '"' && s.unescape != nil:
			return s.unescape(s.Text[s.Offset+1 : i]), i + 1
		case s.Text[i] == '"':
			return s.Text[s.Offset+1 : i], i + 1
		case s.Text[i] == '\\' && s.unescape != nil:
			i++
		case s.Text[i] == '\n' && s.unescape == nil:
			i = len(s.Text)
		}
	}
	Failf(s.Here(), "this quote is never closed")
	return "", 0
}

// Skip passes over one token.
func (s *Scanner) Skip(expected string) {
	if s.AtEnd() || s.At('"') || s.inWord(s.Offset) {
		s.Word(expected)
	} else {
		s.MoveTo(s.Offset + 1)
	}
}

// Number reads a number, if one comes next.
func (s *Scanner) Number() (x float64, ok bool) {
	x, length := LeadingDecimal(s.Text[s.Offset:])
	end := s.Offset + length
	if length == 0 || end < len(s.Text) && s.inWord(end) {
		return 0, false
	}
	if math.IsNaN(x) {
		Failf(s.Here(), "%s is outside the range of float64", Shown(s.Peek()))
	}
	s.MoveTo(end)
	return x, true
}

// Weights appends the numbers that come next, up to a limit on the length of the list. None may be negative.
func (s *Scanner) Weights(list []float64, limit int) []float64 {
	for len(list) < limit {
		start := s.Offset
		x, ok := s.Number()
		if !ok {
			break
		}
		if x < 0 {
			s.Offset = start
			Failf(s.Here(), "%s is negative, and no probability is", Shown(s.Peek()))
		}
		list = append(list, x)
	}
	return list
}

// Numbers appends the numbers that come next, of either sign.
func (s *Scanner) Numbers(list []float64) []float64 {
	for x, ok := s.Number(); ok; x, ok = s.Number() {
		list = append(list, x)
	}
	return list
}

// NestedNumbers appends those up to a ";", in any round brackets that match. Each run of them is taken by read.
func (s *Scanner) NestedNumbers(list []float64, read func([]float64) []float64) []float64 {
	for depth := 0; depth > 0 || !s.At(';'); {
		before := len(list)
		switch list = read(list); {
		case len(list) > before:
		case s.Accept('('):
			depth++
		case depth > 0 && s.Accept(')'):
			depth--
		default:
			s.Unexpected("a number or a matching bracket")
		}
	}
	return list
}

// Count reads a whole number.
func (s *Scanner) Count(expected string) (int, source.Span) {
	text := s.Peek()
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		s.Unexpected(expected)
	}
	return n, s.Word(expected).Span
}
