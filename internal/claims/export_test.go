package claims

// Refute lets tests reach the search for counterexamples without waiting for the prover to give up.
var Refute = (*Judge).refute
