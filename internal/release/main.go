// Command release builds the archives and the Python wheels of a release into dist/. Run it at the root of the checkout:
//
//	go run ./internal/release VERSION
//
// For pip, it builds only the wheel for this machine:
//
//	go run ./internal/release -wheel FOLDER
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sdc/internal/formats"
)

func main() {
	log.SetFlags(0)
	var err error
	switch {
	case len(os.Args) == 3 && os.Args[1] == "-wheel":
		err = localWheel(os.Args[2])
	case len(os.Args) == 2 && !strings.HasPrefix(os.Args[1], "-"):
		for _, system := range []string{"linux", "darwin", "windows"} {
			for _, arch := range []string{"amd64", "arm64"} {
				if err == nil {
					err = release("dist", target{os.Args[1], system, arch})
				}
			}
		}
	default:
		err = errors.New("usage: go run ./internal/release VERSION")
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A target is one build of the command.
type target struct{ version, system, arch string }

// build builds the command into a folder, and returns its path.
func (t target) build(folder string, flags ...string) (string, error) {
	path := filepath.Join(folder, "sdc")
	if t.system == "windows" {
		path += ".exe"
	}
	args := slices.Concat([]string{"build"}, flags, []string{"-ldflags", "-s -w -X main.version=" + t.version, "-o", path, "./cmd/sdc"})
	build := exec.Command("go", args...)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch), os.Stderr
	return path, build.Run()
}

// release writes a wheel, and an archive that holds a folder with the command, the examples and the docs.
func release(dist string, t target) error {
	staging, err := os.MkdirTemp("", "sdc-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	name := fmt.Sprintf("sdc-%s-%s-%s", t.version, t.system, t.arch)
	folder := filepath.Join(staging, name)
	if err := errors.Join(os.MkdirAll(dist, 0o755), copyText(".", folder)); err != nil {
		return err
	}
	command, err := t.build(folder, "-trimpath")
	if err != nil {
		return err
	}
	archive, pack := filepath.Join(dist, name+".tgz"), packTar
	if t.system == "windows" {
		archive, pack = filepath.Join(dist, name+".zip"), packZip
	}
	if err := publish(archive, func(w io.Writer) error { return pack(w, os.DirFS(staging)) }); err != nil {
		return err
	}
	return t.wheel(dist, command)
}

// publish writes a file, and prints its path.
func publish(path string, write func(io.Writer) error) error {
	if err := formats.WriteFile(context.Background(), path, write); err != nil {
		return err
	}
	_, err := fmt.Println(path)
	return err
}

// copyText copies what a user reads, without the Go files among it.
func copyText(checkout, folder string) error {
	var errs []error
	for _, dir := range []string{"examples", "docs", "editors"} {
		errs = append(errs, os.CopyFS(filepath.Join(folder, dir), os.DirFS(filepath.Join(checkout, dir))))
	}
	code, _ := filepath.Glob(filepath.Join(folder, "*", "*.go"))
	for _, path := range code {
		errs = append(errs, os.Remove(path))
	}
	for _, file := range []string{"README.md", "CHANGELOG.md", "LICENSE"} {
		text, err := os.ReadFile(filepath.Join(checkout, file))
		errs = append(errs, err, os.WriteFile(filepath.Join(folder, file), text, 0o644))
	}
	return errors.Join(errs...)
}

func packTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
