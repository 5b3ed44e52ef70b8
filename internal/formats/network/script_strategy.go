// The part of a script that solves an influence diagram.

package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sdc/internal/source"
)

const strategyComment = `
# Backward induction, from the last decision to the first. For each there is a model of what matters to it.
# Its options are the expected utilities that it can affect, its policy takes the best, and its value is what that gains.
`

// strategy writes what prints, for each decision, the expected utility of each option and the function that chooses,
// and last the expected utility.
func (s *scriptWriter) strategy() {
	var scopes [][]int
	for _, u := range s.Utilities {
		scopes = append(scopes, u.Inputs)
	}
	gains := slices.Clone(s.utilityBoxes)
	var prints []string
	s.WriteString(strategyComment)
	for _, st := range s.Stages(nil) {
		about := "start"
		if st.Decision >= 0 {
			about = nameCharacters(s.Variables[st.Decision].Name)
		}
		model, conditions := s.stageModel(st, about), s.conditions(st)
		terms := make([]string, len(st.Gains))
		for i, u := range st.Gains {
			if terms[i] = gains[u]; len(scopes[u]) == 0 && st.Decision < 0 {
				continue
			}
			terms[i] = fmt.Sprintf("infer(%s%s) ; %s", strings.Join(append([]string{model}, s.variables(scopes[u])...), ", "), conditions, gains[u])
		}
		expected := strings.Join(terms, "\n  + ")
		if st.Decision < 0 {
			total := s.taken.fresh("expected_utility")
			fmt.Fprintf(s, "let %s = %s\n\n", total, cmp.Or(expected, "0"))
			slices.Reverse(prints)
			prints = append(prints, total)
			break
		}
		options, policy, value := s.choice(st, about, expected)
		gains, scopes = append(gains, value), append(scopes, st.Given)
		prints = append(prints, policy, options)
	}
	s.WriteString("print " + strings.Join(prints, "\nprint ") + "\n")
}

// stageModel writes the part of the network that matters to a stage, and returns its name. An empty one is left out.
func (s *scriptWriter) stageModel(st Stage, about string) string {
	name := s.taken.fresh("at_" + about)
	if s.WriteByte('\n'); len(st.free)+len(st.Factors) == 0 {
		return ""
	}
	fmt.Fprintf(s, "model %s() -> () {\n", name)
	for _, v := range st.free {
		fmt.Fprintf(s, "%s <- ones[%s]\n", source.Quote(s.Variables[v].Name), s.wireNames[v])
	}
	for _, factor := range st.Factors {
		s.mechanism(factor)
	}
	s.WriteString("}\n")
	return name
}

// conditions returns those of a query whose inputs are what a stage is given, and then its decision.
func (s *scriptWriter) conditions(st Stage) string {
	conditions := s.variables(st.Given)
	if st.Decision >= 0 {
		conditions = append(conditions, s.variables([]int{st.Decision})...)
	}
	if len(conditions) == 0 {
		return ""
	}
	return " | " + strings.Join(conditions, ", ")
}

// choice writes the three tables of a decision, given its expected utility as an effect, and returns their names.
func (s *scriptWriter) choice(st Stage, about, expected string) (options, policy, value string) {
	given, chosen := s.typeOf(st.Given), s.wireNames[st.Decision]
	if expected == "" {
		expected = "0 * discard[" + chosen + "]"
	}
	gain := s.taken.fresh("gain_" + about)
	options, policy, value = s.taken.fresh("options_"+about), s.taken.fresh("policy_"+about), s.taken.fresh("value_"+about)
	fmt.Fprintf(s, "let %s = %s\n", gain, expected)
	inputs, copies := "", ""
	if len(st.Given) > 0 {
		inputs, copies = "id["+given+"] * ", "copy["+given+"] ; "
	}
	fmt.Fprintf(s, "box %s : %s ~> %s = %scup[%[3]s] ; %[5]s * id[%[3]s]\n", options, given, chosen, inputs, gain)
	fmt.Fprintf(s, "function %s : %s -> %s = argmax(%s)\n", policy, given, chosen, options)
	fmt.Fprintf(s, "box %s : %s ~> 1 = %s%s * %s ; cap[%s]\n", value, given, copies, policy, options, chosen)
	return options, policy, value
}
