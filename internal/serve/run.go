package serve

// This file has each run made by a child process.

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
)

const (
	mostRuns      = 2
	largestScript = 16 << 20
)

// A draft is the text in the editor, and the path that it came from.
type draft struct {
	Path, Text string
	Example    bool
	// Unfolded has the first line of each cell whose steps the reader is looking at.
	Unfolded []int
}

type job struct {
	Settings
	Draft draft
}

// An outcome is what the page shows: the HTML of the report, and marks in the editor.
type outcome struct {
	Report   string
	Problems []problem
	// Complete is set if the script ran to its end.
	Complete bool
}

// A problem is an error, or a claim that was not shown to hold. Its Line is 0 if it has none in the draft.
// From and To count UTF-16 code units along that line.
type problem struct {
	Line, From, To int
	Message        string
}

func (s *server) run(w http.ResponseWriter, r *http.Request) {
	j := job{Settings: s.Settings}
	// All of the body is read, for only then does the server notice that the page has given up.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestScript))
	if err != nil || json.Unmarshal(body, &j.Draft) != nil {
		http.Error(w, "the playground takes a script of up to 16 MB", http.StatusBadRequest)
		return
	}
	select {
	case s.turns <- struct{}{}:
	case <-r.Context().Done():
		return
	}
	output, err := s.inChild(r.Context(), j)
	<-s.turns
	if err != nil {
		reply(w, outcome{Problems: []problem{{Message: err.Error()}}})
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(output)
}

func (s *server) inChild(ctx context.Context, j job) ([]byte, error) {
	input, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, s.worker[0], s.worker[1:]...)
	child.Stdin = bytes.NewReader(input)
	output, err := child.Output()
	if err != nil {
		return nil, fmt.Errorf("the run ended without a result: %w", err)
	}
	return output, nil
}
