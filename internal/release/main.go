// Command release builds the archives of a release into dist/. Run it at the root of the checkout:
//
//	go run ./internal/release VERSION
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

	"sdc/internal/formats"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./internal/release VERSION")
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			archive, err := release(".", "dist", os.Args[1], system, arch)
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(archive)
		}
	}
}

// release writes one archive, which holds a folder with the command, the examples and the docs.
func release(checkout, dist, version, system, arch string) (archive string, err error) {
	staging, err := os.MkdirTemp("", "sdc-release")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	name := fmt.Sprintf("sdc-%s-%s-%s", version, system, arch)
	folder := filepath.Join(staging, name)
	if err := errors.Join(os.MkdirAll(dist, 0o755), copyText(checkout, folder)); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", folder, "./cmd/sdc")
	build.Dir, build.Env, build.Stderr = checkout, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return "", err
	}
	archive, pack := filepath.Join(dist, name+".tgz"), packTar
	if system == "windows" {
		archive, pack = filepath.Join(dist, name+".zip"), packZip
	}
	return archive, formats.WriteFile(context.Background(), archive, func(w io.Writer) error { return pack(w, os.DirFS(staging)) })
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
