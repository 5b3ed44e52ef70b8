// The format of the UAI inference competitions.

package formats

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sdc/internal/source"
)

func uaiScanner(file *source.File) *scanner { return newScanner(file, syntax{lineComment: '#'}) }

// file = ( "BAYES" | "MARKOV" ) count { size } count { scope } { table }
func readUAI(file *source.File) *Network {
	s, b := uaiScanner(file), newBuilder(file)
	bayes := s.acceptKeyword("BAYES")
	if !bayes && !s.acceptKeyword("MARKOV") {
		s.unexpected("BAYES or MARKOV")
	}
	variables, _ := s.count("the number of variables")
	for v := range variables {
		size, at := s.count("the size of a variable")
		if size == 0 || size > maxEntries {
			failf(file.At(at), "variable %d has %d states, but must have from 1 to %d", v, size, maxEntries)
		}
		b.add(word{strconv.Itoa(v), at}, size)
	}
	factors, _ := s.count("the number of factors")
	var sizes []int
	for range factors {
		f, at := uaiScope(s, variables)
		if last := len(f.Inputs) - 1; bayes && last >= 0 {
			f.Inputs, f.Output = f.Inputs[:last], f.Inputs[last]
		}
		sizes = append(sizes, b.reserve(f, at))
		b.addFactor(f, at)
	}
	for i, size := range sizes {
		if count, at := s.count("the number of entries of a table"); count != size {
			failf(file.At(at), "the table of factor %d is said to have %s, but its variables need %d",
				i, source.Count(count, "number"), size)
		}
		b.Factors[i].Table = s.weights(make([]float64, 0, min(size, len(s.text))), size)
		if len(b.Factors[i].Table) < size {
			s.unexpected(fmt.Sprintf("%s for factor %d", source.Count(size, "number"), i))
		}
	}
	if !s.atEnd() {
		s.unexpected("nothing after the last table")
	}
	if bayes {
		return b.bayesian()
	}
	return b.network()
}

// scope = count { variable }
func uaiScope(s *scanner, variables int) (Factor, source.Span) {
	f := Factor{Output: -1}
	length, start := s.count("the number of variables of a factor")
	for range length {
		v, at := s.count("a variable")
		if v >= variables {
			failf(s.file.At(at), "there is no variable %d: they are 0 to %d", v, variables-1)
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
	if err := n.checkTables(); err != nil {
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
