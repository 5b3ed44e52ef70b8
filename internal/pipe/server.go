package pipe

// This file carries out requests.

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"sdc"
)

// A server holds what the client has ids for.
type server struct {
	sessions  map[uint64]*sdc.Session
	functions map[uint64]*function
	results   map[uint64]sdc.Argument
	// parsed has short headers that have been seen. Calls of a function repeat a few.
	parsed map[string]*request

	noticing sync.Mutex
	notices  []string
}

// A function remembers the header of its last reply, which the next most often has too.
type function struct {
	*sdc.Function
	last   result
	header []byte
}

func newServer() *server {
	return &server{
		sessions: map[uint64]*sdc.Session{}, functions: map[uint64]*function{}, results: map[uint64]sdc.Argument{},
		parsed: map[string]*request{},
	}
}

// answer returns an error only if the connection has failed.
func (s *server) answer(ctx context.Context, f frame, w *bufio.Writer) error {
	for _, id := range f.released {
		delete(s.sessions, uint64(id))
		delete(s.functions, uint64(id))
		delete(s.results, uint64(id))
	}
	r, err := s.parse(f.header)
	if err != nil {
		return err
	}
	if r.Op == "echo" { // in no frame, so that a client that has lost its place can find it
		w.WriteString(r.Text)
		return w.Flush()
	}
	out := &reply{}
	out.Errors = faultsOf(s.do(ctx, r, f, out))
	s.noticing.Lock()
	out.Notices, s.notices = s.notices, nil
	s.noticing.Unlock()
	header, err := s.functions[r.Of].headerOf(out)
	if err != nil {
		return err
	}
	return writeReply(w, header, out.parts)
}

func (s *server) parse(header []byte) (*request, error) {
	const longest, most = 1 << 10, 1 << 12
	if r := s.parsed[string(header)]; r != nil {
		return r, nil
	}
	r := &request{}
	if err := json.Unmarshal(header, r); err != nil {
		return nil, err
	}
	if len(s.parsed) == most {
		clear(s.parsed)
	}
	if len(header) <= longest {
		s.parsed[string(header)] = r
	}
	return r, nil
}

// headerOf returns the header of a reply. The function is nil unless that answers a call.
func (f *function) headerOf(out *reply) (header []byte, err error) {
	if f == nil || out.Errors != nil || out.Notices != nil || len(out.Results) != 1 {
		return json.Marshal(out)
	}
	if !f.last.isLike(out.Results[0]) {
		f.last = out.Results[0]
		f.header, err = json.Marshal(out)
	}
	return f.header, err
}

func (s *server) notice(message string) {
	s.noticing.Lock()
	defer s.noticing.Unlock()
	s.notices = append(s.notices, message)
}

var errUnknown = errors.New("a request names something that has been released")

func (s *server) do(ctx context.Context, r *request, f frame, out *reply) error {
	if r.Folder != "" {
		if err := os.Chdir(r.Folder); err != nil {
			return err
		}
	}
	switch r.Op {
	case "call":
		return s.call(ctx, r, f, out)
	case "compile":
		_, err := sdc.Compile(ctx, r.Name, r.Text)
		return err
	case "read":
		text, err := sdc.ReadScript(r.Name)
		out.add(sdc.Text(text))
		return err
	case "open":
		session, err := sdc.NewSession(sdc.Inputs{Seed: r.Seed, Memory: r.Memory, Work: r.Work, Threads: r.Threads, Notice: s.notice})
		s.sessions[f.id] = session
		return err
	}
	session := s.sessions[r.Of]
	if session == nil {
		return errUnknown
	}
	switch r.Op {
	case "exec":
		return execute(ctx, session, r, f.numbers, out)
	case "eval":
		value, err := session.Value(ctx, r.Text)
		return s.give(f.id, value, err, out)
	case "labels":
		point, err := session.Point(ctx, r.Text)
		if err == nil {
			out.add(point)
			out.Results[0].Kind = "labels" // which are a list, however few
		}
		return err
	case "function":
		def, err := session.Function(ctx, r.Text)
		if err != nil {
			return err
		}
		s.functions[f.id] = &function{Function: def}
		for _, name := range def.Parameters() {
			out.add(sdc.Text(name))
		}
		return nil
	default:
		return fmt.Errorf("unknown request %q", r.Op)
	}
}

// give puts a value in a reply. It keeps one that can be an argument, which then still has its wires and its range.
func (s *server) give(id uint64, value sdc.Result, err error, out *reply) error {
	if err != nil {
		return err
	}
	if argument, ok := value.(sdc.Argument); ok {
		s.results[id] = argument
	}
	out.add(value)
	return nil
}

func execute(ctx context.Context, session *sdc.Session, r *request, rest numbers, out *reply) (err error) {
	entry := sdc.Entry{Name: r.Name, Text: r.Text, Inputs: sdc.Inputs{Arrays: map[string]sdc.Array{}}}
	for _, a := range r.Arrays {
		if entry.Inputs.Arrays[a.Name], err = rest.array(a); err != nil {
			return err
		}
	}
	switch r.Show {
	case "html":
		html, err := session.Report(ctx, entry)
		out.add(sdc.Text(html))
		return err
	case "results":
		return session.Exec(ctx, entry, out.add)
	default:
		return session.Exec(ctx, entry, nil)
	}
}

func (s *server) call(ctx context.Context, r *request, f frame, out *reply) error {
	def, rest, args := s.functions[r.Of], numbers(f.numbers), make([]sdc.Argument, len(r.Arrays))
	if def == nil {
		return errUnknown
	}
	for i, a := range r.Arrays {
		taken, err := rest.array(a)
		if err != nil {
			return err
		}
		if !a.IsResult {
			args[i] = taken
		} else if len(taken.Numbers) == 1 {
			args[i] = s.results[uint64(taken.Numbers[0])]
		}
		if args[i] == nil {
			return errUnknown
		}
	}
	value, err := def.Value(ctx, args...)
	return s.give(f.id, value, err, out)
}
