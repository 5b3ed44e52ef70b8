package source

// This file has the wording that messages share.

import (
	"strconv"
	"strings"
)

// Count returns "1 wire", "2 wires" and so on.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Excerpt returns the start of a user's text, as much as a message can hold.
func Excerpt(text string) string {
	const longest = 40
	length := 0
	for i, r := range text {
		if length++; length > longest || r == '\n' || r == '\r' {
			text = text[:i] + "…"
			break
		}
	}
	return strings.ToValidUTF8(text, "")
}
