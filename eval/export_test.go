package eval

// KeepSamplesRolled returns e, which no longer unrolls a loop to sample from it.
func (e *Evaluator) KeepSamplesRolled() *Evaluator {
	e.samplesRolled = true
	return e
}
