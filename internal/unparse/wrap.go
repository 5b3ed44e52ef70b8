package unparse

// This file breaks long lines.

import "strings"

const lineWidth = 96

// Wrapped breaks each long line of an expression after an operator or a comma, as loosely binding a one as it can.
func Wrapped(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		margin := line[:len(line)-len(strings.TrimLeft(line, " "))] + "  "
		for len(line) > lineWidth {
			at := bestBreak(line)
			if at <= len(margin) {
				break
			}
			lines, line = append(lines, line[:at]), margin+line[at+1:]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// bestBreak returns the place of a space at which to break a line, or 0.
func bestBreak(line string) (best int) {
	const breaks = "+-;,*" // from the loosest
	depth, least, quoted := 0, 0, false
	for i := 0; i+1 < len(line) && (i < lineWidth || best == 0); i++ {
		switch c := line[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case i > lineWidth/4 && line[i+1] == ' ' && line[i-1] != '<' && strings.IndexByte(breaks, c) >= 0:
			if cost := depth*len(breaks) + max(strings.IndexByte(breaks, c), 1); best == 0 || cost <= least {
				best, least = i+1, cost
			}
		}
	}
	return best
}
