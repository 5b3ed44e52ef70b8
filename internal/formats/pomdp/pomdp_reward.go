// The rewards of a POMDP file. Their full table has four axes, and is never built.

package pomdp

import "slices"

// rewards holds what the file says for each pattern of an action, a state and the next state.
type rewards map[[3]int][]reward

// A reward is for one observation, or for every one. Of two that apply, the later wins.
type reward struct {
	offset, observation int
	value               float64
}

// reward = action state ( matrix | state ( row | observation number ) )
func (r *pomdpReader) reward() {
	action, state := r.pattern(r.actions), r.pattern(r.states)
	read := func(next, observation int) {
		sign := r.sign
		if r.AcceptKeyword("-") { // a sign may stand apart
			sign = -sign
		} else {
			r.AcceptKeyword("+")
		}
		value, ok := r.Number()
		if !ok {
			r.Unexpected("a reward")
		}
		key := [3]int{action, state, next}
		earlier := r.rewards[key]
		if observation == every {
			earlier = nil
		}
		r.rewards[key] = append(earlier, reward{r.Offset, observation, sign * value})
	}
	readRow := func(next int) {
		for observation := range r.observations.size {
			read(next, observation)
		}
	}
	if !r.At(':') {
		for next := range r.states.size {
			readRow(next)
		}
	} else if next := r.pattern(r.states); r.At(':') {
		observation := r.pattern(r.observations)
		r.Accept(':')
		read(next, observation)
	} else {
		readRow(next)
	}
}

// expected returns, for each state and action, the mean reward over the next state and the observation.
func (all rewards) expected(p *POMDP) []float64 {
	// Only the arrangements of * that the file uses need to be looked up.
	var shapes [][3]bool
	for key := range all {
		if shape := [3]bool{key[0] == every, key[1] == every, key[2] == every}; !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	expected := make([]float64, p.S.Size*p.U.Size)
	var applying []reward
	latest := make([]reward, p.O.Size)
	for row := range expected {
		state, action := row/p.U.Size, row%p.U.Size
		for next, probability := range p.B[row*p.S.Size:][:p.S.Size] {
			if probability == 0 {
				continue
			}
			applying = applying[:0]
			for _, shape := range shapes {
				key := [3]int{action, state, next}
				for i, starred := range shape {
					if starred {
						key[i] = every
					}
				}
				applying = append(applying, all[key]...)
			}
			expected[row] += probability * meanReward(applying, p.A[(next*p.U.Size+action)*p.O.Size:][:p.O.Size], latest)
		}
	}
	return expected
}

// meanReward averages over the observations. It uses latest, which is as long as seen, as room to work in.
func meanReward(applying []reward, seen []float64, latest []reward) (mean float64) {
	var general reward
	for _, r := range applying {
		if r.observation == every && r.offset > general.offset {
			general = r
		}
	}
	if !slices.ContainsFunc(applying, func(r reward) bool { return r.offset > general.offset }) {
		return general.value
	}
	for o := range latest {
		latest[o] = general
	}
	for _, r := range applying {
		if r.observation != every && r.offset > latest[r.observation].offset {
			latest[r.observation] = r
		}
	}
	for o, probability := range seen {
		mean += probability * latest[o].value
	}
	return mean
}
