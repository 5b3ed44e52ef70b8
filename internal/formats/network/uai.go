// The format of the UAI inference competitions.

package network

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

func uaiScanner(file *source.File) *textio.Scanner {
	return textio.NewScanner(file, textio.Syntax{LineComment: '#'})
}

// file = ( "BAYES" | "MARKOV" ) count { size } count { scope } { table }
func readUAI(file *source.File) *Network {
	s, b := uaiScanner(file), newBuilder(file)
	bayes := s.AcceptKeyword("BAYES")
	if !bayes && !s.AcceptKeyword("MARKOV") {
		s.Unexpected("BAYES or MARKOV")
	}
	variables, _ := s.Count("the number of variables")
	for v := range variables {
		size, at := s.Count("the size of a variable")
		if size == 0 || size > dense.MaxEntries {
			textio.Failf(file.At(at), "variable %d has %d states, but must have from 1 to %d", v, size, dense.MaxEntries)
		}
		b.add(textio.Word{Text: strconv.Itoa(v), Span: at}, size)
	}
	factors, _ := s.Count("the number of factors")
	var sizes []int
	byAgrum := bayes && factors > 0 // it ends each scope with three spaces and a name
	for range factors {
		f, at := uaiScope(s, variables)
		byAgrum = byAgrum && strings.Contains(s.Text[at.End:s.Offset], "   # ")
		if last := len(f.Inputs) - 1; bayes && last >= 0 {
			f.Inputs, f.Output = f.Inputs[:last], f.Inputs[last]
		}
		sizes = append(sizes, b.reserve(f, at))
		b.addFactor(f, at)
	}
	isAgrumMarkov, reordered := !bayes && strings.Contains(s.Text[:s.Offset], "# nbr Nodes"), false
	for i, size := range sizes {
		count, at := s.Count("the number of entries of a table")
		comment := s.Text[at.End:s.Offset]
		if count != size {
			textio.Failf(file.At(at), "the table of factor %d is said to have %s, but its variables need %d",
				i, source.Count(count, "number"), size)
		}
		b.Factors[i].Table = s.Weights(make([]float64, 0, min(size, len(s.Text))), size)
		if len(b.Factors[i].Table) < size {
			s.Unexpected(fmt.Sprintf("%s for factor %d", source.Count(size, "number"), i))
		}
		switch f := &b.Factors[i]; {
		case byAgrum && f.Output >= 0:
			reordered = b.fromAgrum(f) || reordered
		case isAgrumMarkov:
			reordered = useCommentedAxes(f, comment, file.At(at)) || reordered
		}
	}
	if reordered {
		b.noticef(agrumsOrder)
	}
	if !s.AtEnd() {
		s.Unexpected("nothing after the last table")
	}
	if !bayes {
		return b.network()
	}
	if !byAgrum {
		usePgmpysOrder(b)
	}
	return b.bayesian()
}

// useCommentedAxes gives a factor of aGrUM's the axes that a comment such as {0, 1, 2} lists, the fastest first.
// It reports whether they are not those of its scope.
func useCommentedAxes(f *Factor, comment string, at source.Place) bool {
	var axes []int
	for _, digits := range slices.Backward(strings.FieldsFunc(comment, func(r rune) bool { return r < '0' || r > '9' })) {
		v, _ := strconv.Atoi(digits)
		axes = append(axes, v)
	}
	if !slices.Equal(slices.Sorted(slices.Values(axes)), slices.Sorted(slices.Values(f.Inputs))) {
		source.Fail(at.Errorf("pyAgrum wrote this file, but no comment here lists the variables of the table, so their order is not known").
			WithHint("if the tables are in the format's own order, remove the comment # nbr Nodes"))
	}
	differ := !slices.Equal(axes, f.Inputs)
	f.Inputs = axes
	return differ
}

// usePgmpysOrder takes the first variable of each scope as the fastest, as pgmpy does, if only then do all rows sum to 1.
func usePgmpysOrder(b *builder) {
	isChannel := func(f Factor) bool {
		for start := 0; f.Output >= 0 && start < len(f.Table); start += b.Variables[f.Output].Size {
			if math.Abs(dense.Sum(f.Table[start:][:b.Variables[f.Output].Size])-1) > dense.RowTolerance {
				return false
			}
		}
		return true
	}
	if !slices.ContainsFunc(b.Factors, func(f Factor) bool { return !isChannel(f) }) {
		return
	}
	reversed := slices.Clone(b.Factors)
	for i, f := range reversed {
		if reversed[i].Table = dense.ReverseAxes(f.Table, b.wires(f.scope()...).Sizes()); !isChannel(reversed[i]) {
			return
		}
	}
	b.Factors = reversed
	b.noticef("the rows sum to 1 only if the first variable of a scope is the fastest, as pgmpy writes them, so they are read that way")
}

// scope = count { variable }
func uaiScope(s *textio.Scanner, variables int) (Factor, source.Span) {
	f := Factor{Output: -1}
	length, start := s.Count("the number of variables of a factor")
	for range length {
		v, at := s.Count("a variable")
		if v >= variables {
			textio.Failf(s.File.At(at), "there is no variable %d: they are 0 to %d", v, variables-1)
		}
		f.Inputs = append(f.Inputs, v)
	}
	return f, start
}

// inOrderOfNumbers returns n with each variable at the index that its name says, if the names are 0, 1, ... in any order.
func (n *Network) inOrderOfNumbers() *Network {
	ordered := &Network{Variables: make([]Variable, len(n.Variables))}
	numbers := make([]int, len(n.Variables))
	for i, v := range n.Variables {
		number, _ := strconv.Atoi(v.Name)
		if number < 0 || number >= len(numbers) || strconv.Itoa(number) != v.Name {
			return n
		}
		numbers[i], ordered.Variables[number] = number, v
	}
	for _, f := range n.Factors {
		f.Inputs = slices.Clone(f.Inputs)
		for i, v := range f.Inputs {
			f.Inputs[i] = numbers[v]
		}
		if f.Output >= 0 {
			f.Output = numbers[f.Output]
		}
		ordered.Factors = append(ordered.Factors, f)
	}
	return ordered
}

func writeUAI(w *bufio.Writer, n *Network) error {
	if err := cmp.Or(n.checkNoDecisions(), n.checkTables()); err != nil {
		return err
	}
	n = n.inOrderOfNumbers()
	kind, factors := "MARKOV", n.Factors
	if directed, err := n.directed(); err == nil {
		kind, factors = "BAYES", directed
	}
	sizes := make([]string, len(n.Variables))
	for i, v := range n.Variables {
		sizes[i] = strconv.Itoa(v.Size)
	}
	fmt.Fprintf(w, "%s\n%d\n%s\n%d\n", kind, len(sizes), strings.Join(sizes, " "), len(factors))
	for _, f := range factors {
		fmt.Fprint(w, len(f.scope()))
		for _, v := range f.scope() {
			fmt.Fprintf(w, " %d", v)
		}
		w.WriteByte('\n')
	}
	for _, f := range factors {
		fmt.Fprintf(w, "\n%d\n", len(f.Table))
		for _, row := range n.rows(f.scope()[:max(len(f.scope())-1, 0)], f.Table) {
			w.Write(append(appendFloats(w.AvailableBuffer(), row, " "), '\n'))
		}
	}
	// The format has only numbers. The key to them comes last, where a reader that knows no comments has stopped.
	for i, v := range n.Variables {
		if numbers := (Variable{Size: len(v.States)}).labels(); v.Name != strconv.Itoa(i) || !slices.Equal(v.States, numbers) {
			fmt.Fprintf(w, "# %d is %s: %s\n", i, source.Quote(v.Name), strings.Join(spelt(v.labels(), source.Quote), ", "))
		}
	}
	return nil
}
