// Package serve is the playground: a web page with an editor and a live report, for this machine alone.
//
// Each run is a child process, so that a script that runs away ends only that process.
package serve

import (
	"context"
	"embed"
	"encoding/json"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"sdc/internal/report"
)

//go:embed page
var page embed.FS

// Settings hold for every run.
type Settings struct {
	// Folder is the absolute path of the files that scripts may read. If it is "", they may read none.
	Folder string
	// Time and Memory limit the whole process of a run.
	Time   time.Duration
	Memory int64

	Seed    uint64
	Work    float64
	Threads int
}

type server struct {
	Settings
	worker []string
	// turns has a token for each run under way.
	turns chan struct{}
}

// Listen listens on loopback, and returns the page's address. Port 0 is any free one.
func Listen(port uint16) (net.Listener, string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	if err != nil {
		return nil, "", err
	}
	return listener, "http://" + listener.Addr().String() + "/", nil
}

// Serve answers until ctx ends. Worker is the command line of a program that calls Work.
func Serve(ctx context.Context, listener net.Listener, settings Settings, worker []string) error {
	s := &server{settings, worker, make(chan struct{}, mostRuns)}
	web := &http.Server{
		Handler:     local(s.routes()),
		ReadTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	for range cap(s.turns) { // no run outlives the server
		s.turns <- struct{}{}
	}
	return web.Close()
}

func (s *server) routes() http.Handler {
	files, _ := fs.Sub(page, "page") // the name is valid
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	routes.HandleFunc("GET /report.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = io.WriteString(w, report.Stylesheet)
	})
	routes.HandleFunc("GET /manual/{path...}", manual)
	routes.HandleFunc("GET /examples/{path...}", example)
	routes.HandleFunc("GET /menu", s.menu)
	routes.HandleFunc("GET /text", s.text)
	routes.HandleFunc("POST /run", s.run)
	return routes
}

// local refuses what another site asks of a browser, also through a name that it has pointed at this machine.
func local(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		if host != "127.0.0.1" && host != "localhost" || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "the playground answers only its own page, at 127.0.0.1 or localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "+
				"base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func reply[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // it fails only if the page has gone
}
