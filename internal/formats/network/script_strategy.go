// The part of a script that solves an influence diagram.

package network

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A Policy says what the choice at a decision depends on.
type Policy struct {
	Decision int
	Given    []int
	// Weight is an expression for an effect on Given and the decision, which is 0 where Given cannot happen.
	Weight string
}

// A Strategy is a script that solves an influence diagram. For each of the policies it prints the expected utility of
// each option, and then the function that chooses. Last it prints the expected utility.
type Strategy struct {
	Script string
	// Tables has those of the network by the names of their boxes, which the script only declares.
	Tables   map[string]*tensor.Table
	Policies []Policy
}

// Strategy returns the strategy of n, with some variables fixed at positions from the start.
func (n *Network) Strategy(fixed map[int]int) Strategy {
	var text strings.Builder
	s := declare(&text, n, map[string]*tensor.Table{})
	if len(fixed) > 0 {
		s.checkEvidence(fixed)
	}
	policies := s.strategy(fixed)
	s.Flush()
	return Strategy{text.String(), s.apart, policies}
}

// checkEvidence writes a statement that fails if the evidence is impossible, even where no utility depends on it.
func (s *scriptWriter) checkEvidence(fixed map[int]int) {
	whole := stage{decision: -1, free: s.Inputs, evidence: slices.Sorted(maps.Keys(fixed))}
	for factor := range s.Factors {
		whole.factors = append(whole.factors, factor)
	}
	fmt.Fprintf(s, "var %s = infer(%s%s)\n", s.taken.fresh("possible"), s.stageModel(whole, "all"), s.conditions(whole, fixed))
}

const strategyComment = `
# Backward induction, from the last decision to the first. For each there is a model of what matters to it.
# Its options are the expected utilities that it can affect, its policy takes the best, and its value is what that gains.
`

func (s *scriptWriter) strategy(fixed map[int]int) (policies []Policy) {
	stages, scopes := s.stages(fixed)
	gains := slices.Clone(s.utilityBoxes)
	var prints []string
	s.WriteString(strategyComment)
	for _, st := range stages {
		about := "start"
		if st.decision >= 0 {
			about = nameCharacters(s.Variables[st.decision].Name)
		}
		model, conditions := s.stageModel(st, about), s.conditions(st, fixed)
		terms := make([]string, len(st.gains))
		for i, u := range st.gains {
			if terms[i] = gains[u]; len(scopes[u]) == 0 && st.decision < 0 {
				continue
			}
			terms[i] = fmt.Sprintf("infer(%s%s) ; %s", strings.Join(append([]string{model}, s.variables(scopes[u])...), ", "), conditions, gains[u])
		}
		expected := strings.Join(terms, "\n  + ")
		if st.decision < 0 {
			total := s.taken.fresh("expected_utility")
			fmt.Fprintf(s, "let %s = %s\n\n", total, cmp.Or(expected, "0"))
			slices.Reverse(prints)
			prints = append(prints, total)
			break
		}
		options, policy, value := s.choice(st, about, expected)
		gains, policies = append(gains, value), append(policies, Policy{st.decision, st.given, "joint(" + model + conditions + ")"})
		prints = append(prints, policy, options)
	}
	s.WriteString("print " + strings.Join(prints, "\nprint ") + "\n")
	slices.Reverse(policies)
	return policies
}

// stageModel writes the part of the network that matters to a stage, and returns its name. An empty one is left out.
func (s *scriptWriter) stageModel(st stage, about string) string {
	name := s.taken.fresh("at_" + about)
	if s.WriteByte('\n'); len(st.free)+len(st.factors) == 0 {
		return ""
	}
	fmt.Fprintf(s, "model %s() -> () {\n", name)
	for _, v := range st.free {
		fmt.Fprintf(s, "%s <- ones[%s]\n", source.Quote(s.Variables[v].Name), s.wireNames[v])
	}
	for _, factor := range st.factors {
		s.mechanism(factor)
	}
	s.WriteString("}\n")
	return name
}

// conditions returns those of a query whose inputs are what a stage is given, and then its decision.
func (s *scriptWriter) conditions(st stage, fixed map[int]int) string {
	conditions := s.variables(st.given)
	if st.decision >= 0 {
		conditions = append(conditions, s.variables([]int{st.decision})...)
	}
	for i, name := range s.variables(st.evidence) {
		conditions = append(conditions, fmt.Sprintf("%s = %s[%d]", name, s.wireNames[st.evidence[i]], fixed[st.evidence[i]]))
	}
	if len(conditions) == 0 {
		return ""
	}
	return " | " + strings.Join(conditions, ", ")
}

// choice writes the three tables of a decision, given its expected utility as an effect, and returns their names.
func (s *scriptWriter) choice(st stage, about, expected string) (options, policy, value string) {
	given, chosen := s.typeOf(st.given), s.wireNames[st.decision]
	if expected == "" {
		expected = "0 * discard[" + chosen + "]"
	}
	gain := s.taken.fresh("gain_" + about)
	options, policy, value = s.taken.fresh("options_"+about), s.taken.fresh("policy_"+about), s.taken.fresh("value_"+about)
	fmt.Fprintf(s, "let %s = %s\n", gain, expected)
	inputs, copies := "", ""
	if len(st.given) > 0 {
		inputs, copies = "id["+given+"] * ", "copy["+given+"] ; "
	}
	fmt.Fprintf(s, "box %s : %s ~> %s = %scup[%[3]s] ; %[5]s * id[%[3]s]\n", options, given, chosen, inputs, gain)
	fmt.Fprintf(s, "function %s : %s -> %s = argmax(%s)\n", policy, given, chosen, options)
	fmt.Fprintf(s, "box %s : %s ~> 1 = %s%s * %s ; cap[%s]\n", value, given, copies, policy, options, chosen)
	return options, policy, value
}
