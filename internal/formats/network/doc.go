// Package network reads and writes Bayesian networks, influence diagrams and bare DAGs, and reads evidence.
package network
