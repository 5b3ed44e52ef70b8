// Evidence: a JSON object of names and values, or a UAI .evid file.

package network

import (
	"encoding/json"
	"strconv"
	"strings"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// An Observation gives one variable its value.
type Observation struct {
	Variable, Value string
	// ByPosition is set if both are numbers from 0, and not names.
	ByPosition bool
	Place      source.Place
}

// ReadEvidence reads a .evid file, or with any other extension a JSON object.
func ReadEvidence(open source.Opener, path string) ([]Observation, error) {
	if source.Extension(path) == ".evid" {
		return textio.ParseFile(open, path, readEvid)
	}
	return textio.ParseFile(open, path, readJSONEvidence)
}

// file = [ "1" ] count { variable value }
func readEvid(file *source.File) (observations []Observation) {
	s := uaiScanner(file)
	var numbers []int
	var spans []source.Span
	for !s.AtEnd() {
		n, at := s.Count("a whole number")
		numbers, spans = append(numbers, n), append(spans, at)
	}
	if len(numbers) == 0 {
		s.Unexpected("the number of observations")
	}
	// An older file begins with its number of samples, which makes its length even.
	if len(numbers)%2 == 0 && numbers[0] == 1 {
		numbers, spans = numbers[1:], spans[1:]
	}
	if len(numbers)%2 == 0 || numbers[0] != len(numbers)/2 {
		source.Fail(file.At(spans[0]).Errorf("the file announces %s, but then has %s",
			source.Count(numbers[0], "observation"), source.Count(len(numbers)-1, "number")).
			WithHint("each observation is a variable and its value, and a file holds one sample"))
	}
	for i := 1; i < len(numbers); i += 2 {
		variable, value := strconv.Itoa(numbers[i]), strconv.Itoa(numbers[i+1])
		observations = append(observations, Observation{variable, value, true, file.At(spans[i].To(spans[i+1]))})
	}
	return onceEach(observations)
}

func readJSONEvidence(file *source.File) (observations []Observation) {
	if fault := textio.SyntaxError(file, json.Unmarshal([]byte(file.Text), new(json.RawMessage))); fault != nil {
		source.Fail(fault)
	}
	// The text is valid, so no token below is an error.
	decoder := json.NewDecoder(strings.NewReader(file.Text))
	decoder.UseNumber()
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		textio.Failf(file.At(source.Span{}), `evidence is an object of names and values, such as {"xray": "yes"}`)
	}
	for decoder.More() {
		start := int(decoder.InputOffset())
		start += strings.IndexByte(file.Text[start:], '"')
		key, _ := decoder.Token()
		value, _ := decoder.Token()
		o := Observation{Place: file.At(textio.Span(start, int(decoder.InputOffset())))}
		o.Variable, _ = key.(string)
		switch value := value.(type) {
		case nil:
			continue // not observed
		case string:
			o.Value = value
		case json.Number:
			o.Value = value.String()
		case bool:
			o.Value = strconv.FormatBool(value)
		default:
			textio.Failf(o.Place, "the value of %s must be one state", textio.Shown(o.Variable))
		}
		observations = append(observations, o)
	}
	return onceEach(observations)
}

// onceEach drops repeats, and fails if a variable has two values.
func onceEach(observations []Observation) (distinct []Observation) {
	values := map[string]string{}
	for _, o := range observations {
		switch value, seen := values[o.Variable]; {
		case !seen:
			values[o.Variable], distinct = o.Value, append(distinct, o)
		case value != o.Value:
			textio.Failf(o.Place, "%s is observed twice, as %s and as %s", textio.Shown(o.Variable), textio.Shown(value), textio.Shown(o.Value))
		}
	}
	return distinct
}
