package kernel

import (
	"slices"
	"testing"
)

func TestShortLine(t *testing.T) {
	terms, vector := [][2]int32{{0, 2}, {40, 0}, {81, 1}}, []float64{2, 3, 0.5}
	matrix := make([]float64, 150)
	for i := range matrix {
		matrix[i] = float64(i * 7 % 11 / 3)
	}
	for _, reduce := range []Reduce{Sum, Max} {
		for columns := 4; columns <= 64; columns++ {
			line := ShortLineFor(columns, reduce)
			if line == nil {
				t.Skip("this processor has no such routine")
			}
			// The entry after the last must stay as it is.
			got, want := make([]float64, columns+1), make([]float64, columns+1)
			for i := range columns {
				for _, term := range terms {
					if x := matrix[int(term[0])+i] * vector[term[1]]; reduce == Sum {
						want[i] += x
					} else {
						want[i] = max(want[i], x)
					}
				}
			}
			least, greatest := line(got[:columns], &matrix[0], &vector[0], terms)
			if lo, hi := Range(want); !slices.Equal(got, want) || least != lo || greatest != hi {
				t.Errorf("got %v from %v to %v, want %v", got, least, greatest, want)
			}
		}
	}
}

func TestShortZip(t *testing.T) {
	for n := 8; n <= 40; n++ {
		zip := ShortZipFor(n)
		if zip == nil {
			t.Skip("this processor has no such routine")
		}
		a, b, got, want := make([]float64, n), make([]float64, n), make([]float64, n+1), make([]float64, n+1)
		for i := range a {
			a[i], b[i] = float64(i*7%11-3), float64(i+1)
			want[i] = a[i] * b[i]
		}
		least, greatest := zip(got[:n], &a[0], &b[0])
		if lo, hi := Range(want); !slices.Equal(got, want) || least != lo || greatest != hi {
			t.Errorf("got %v from %v to %v, want %v", got, least, greatest, want)
		}
	}
}
