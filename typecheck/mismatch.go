package typecheck

// This file shows types, and says how two of them differ.

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
)

func (c *Checker) show(s signature) string {
	arrow := " -> "
	if s.signed {
		arrow = " ~> "
	}
	return c.showType(s.in) + arrow + c.showType(s.out)
}

func (c *Checker) showType(t diagram.Type) string {
	const longest = 200
	shown := c.resolved(t).String()
	if len(shown) > longest {
		return strings.ToValidUTF8(shown[:longest], "") + "… (" + source.Count(len(t), "wire") + ")"
	}
	return shown
}

// sameWires requires two diagrams to have the same inputs and the same outputs.
func (c *Checker) sameWires(node ast.Node, first string, a signature, second string, b signature) {
	if err := c.differing(node, first, a, second, b); err != nil {
		c.fail(err)
	}
}

// differing unifies two signatures, or returns the error that shows how they differ.
func (c *Checker) differing(node ast.Node, first string, a signature, second string, b signature) *source.Error {
	side, x, y := "inputs", a.in, b.in
	at := c.unify(x, y)
	if at < 0 {
		side, x, y = "outputs", a.out, b.out
		if at = c.unify(x, y); at < 0 {
			return nil
		}
	}
	err := c.errorf(node, "%s is %s, but %s is %s", first, c.show(a), second, c.show(b))
	err.Detail = c.difference(side+" of "+first, x, side+" of "+second, y, at)
	if len(a.in)+len(a.out) > 0 && slices.Equal(c.resolved(a.in), c.resolved(b.out)) && slices.Equal(c.resolved(a.out), c.resolved(b.in)) {
		err.Hint = "flip(…) turns a diagram round"
	} else if len(x) == 0 || len(y) == 0 {
		err.Hint = "1 means no wires, so only one of the two has " + side
	}
	return err
}

// mismatch explains why outputs do not fit inputs, which first differ at a position.
func (c *Checker) mismatch(node ast.Node, giver string, given diagram.Type, taker string, taken diagram.Type, at int) *source.Error {
	err := c.errorf(node, "%s gives %s, but %s takes %s", giver, c.showType(given), taker, c.showType(taken))
	err.Detail = c.difference("given", given, "taken", taken, at)
	_, inSequence := node.(ast.Operator)
	err.Hint = c.mismatchHint(given, taken, at, inSequence)
	return err
}

// mismatchHint names the likeliest slip. In a sequence f ; g, it also says how to mend it.
func (c *Checker) mismatchHint(given, taken diagram.Type, at int, inSequence bool) string {
	hint := func(cause, remedy string) string {
		if inSequence {
			return cause + ": " + remedy
		}
		return cause
	}
	if at < min(len(given), len(taken)) {
		switch a, b := c.resolve(given[at]), c.resolve(taken[at]); {
		case at+1 < min(len(given), len(taken)) && a == c.resolve(taken[at+1]) && b == c.resolve(given[at+1]):
			return "these two wires are in the other order: put a swap between"
		case a.Sized() && b.Sized() && a.Size == b.Size && a.Dimension() == b.Dimension():
			return "wires match by declaration, never by size"
		case inSequence:
			return "f ; g feeds the outputs of f to the inputs of g; check their order, or flip(…) one of them"
		}
		return ""
	}
	switch {
	case len(taken) == 0:
		return hint("1 means no input", "a state comes first, as in state ; channel, and flip(state) observes it")
	case len(given) == 0:
		return hint("1 means that no wire is given", "an effect comes last, and * sets diagrams side by side")
	case slices.ContainsFunc(slices.Concat(given, taken), isPlaceholder):
		return "without square brackets, wiring such as id is on one wire; id[X * Y] is on two"
	case len(given) > len(taken):
		rest := c.showType(given[at:])
		return hint(rest+" is left over", "pass it on with * id["+rest+"], or drop it with * discard["+rest+"]")
	}
	rest := c.showType(taken[at:])
	return hint("nothing gives "+rest, "set a state beside it with *, or leave it open with * id["+rest+"]")
}

// difference shows two lists of wires, one above the other, and marks a position.
func (c *Checker) difference(first string, a diagram.Type, second string, b diagram.Type, at int) string {
	const around = 4
	names := func(t diagram.Type) []string {
		list := make([]string, len(t))
		for i, w := range t {
			list[i] = c.resolve(w).Name
		}
		return list
	}
	before := names(a[max(at-around, 0):at])
	if at > around {
		before[0] = "…"
	}
	common := strings.Join(append(before, ""), " * ")
	rest := func(t diagram.Type) string {
		after := names(t[at:min(at+around, len(t))])
		if len(after) == 0 {
			return strings.TrimSuffix(common, "* ") + "(no more wires)"
		}
		if at+around < len(t) {
			after = append(after, "…")
		}
		return common + strings.Join(after, " * ")
	}
	width := max(utf8.RuneCountInString(first), utf8.RuneCountInString(second)) + 1
	return fmt.Sprintf("%-*s %s\n%-*s %s\n%*s^ first difference, at wire %d",
		width, first+":", rest(a), width, second+":", rest(b), width+1+utf8.RuneCountInString(common), "", at+1)
}
