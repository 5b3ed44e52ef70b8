// Package textio has what the text formats share: a scanner, decimal numbers, and the wording of errors.
package textio
