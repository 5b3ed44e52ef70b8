package main

// This file packs the Python package and the command as a wheel.

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

const metadata = `Metadata-Version: 2.1
Name: sdc
Version: %s
Summary: String diagrams for active inference: run sdc scripts from Python and Jupyter
Requires-Python: >=3.10
Requires-Dist: numpy>=1.24
Provides-Extra: pandas
Requires-Dist: pandas>=2.0; extra == "pandas"
Description-Content-Type: text/markdown

`

// platforms has the tags of each system and architecture. The command is linked statically, so any Linux will do.
var platforms = map[string][]string{
	"linux/amd64":   {"manylinux2014_x86_64", "musllinux_1_1_x86_64"},
	"linux/arm64":   {"manylinux2014_aarch64", "musllinux_1_1_aarch64"},
	"darwin/amd64":  {"macosx_12_0_x86_64"},
	"darwin/arm64":  {"macosx_12_0_arm64"},
	"windows/amd64": {"win_amd64"},
	"windows/arm64": {"win_arm64"},
}

// localWheel writes the wheel for this machine.
func localWheel(folder string) error {
	staging, err := os.MkdirTemp("", "sdc-wheel")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	t := target{"checkout", runtime.GOOS, runtime.GOARCH}
	command, err := t.build(staging)
	if err != nil {
		return err
	}
	return t.wheel(folder, command)
}

// pythonVersion returns a version as pip reads it. What follows its numbers becomes a local label.
func pythonVersion(version string) string {
	parts := regexp.MustCompile(`^(?:v?(\d+(?:\.\d+)*))?(.*)`).FindStringSubmatch(strings.ToLower(version))
	numbers, words := parts[1], regexp.MustCompile(`[a-z0-9]+`).FindAllString(parts[2], -1)
	if numbers == "" {
		numbers = "0"
	}
	if words == nil {
		return numbers
	}
	return numbers + "+" + strings.Join(words, ".")
}

// wheel writes the wheel that holds a command into a folder.
func (t target) wheel(folder, command string) error {
	version, tags := pythonVersion(t.version), platforms[t.system+"/"+t.arch]
	if tags == nil { // it is only for the machine that built it
		tags = []string{"any"}
	}
	info := "sdc-" + version + ".dist-info/"
	sources := map[string]string{"sdc/bin/" + filepath.Base(command): command, info + "LICENSE": "LICENSE", info + "METADATA": "docs/python.md"}
	code, _ := filepath.Glob("python/sdc/*.py")
	for _, path := range append(code, "python/sdc/py.typed") {
		sources["sdc/"+filepath.Base(path)] = path
	}
	files := map[string][]byte{
		info + "WHEEL":            []byte("Wheel-Version: 1.0\nGenerator: sdc\nRoot-Is-Purelib: false\nTag: py3-none-" + strings.Join(tags, "\nTag: py3-none-") + "\n"),
		info + "entry_points.txt": []byte("[console_scripts]\nsdc = sdc.__main__:main\n"),
		info + "METADATA":         fmt.Appendf(nil, metadata, version),
	}
	for name, path := range sources {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		files[name] = append(files[name], content...)
	}
	files[info+"RECORD"] = record(files, info+"RECORD")
	name := fmt.Sprintf("sdc-%s-py3-none-%s.whl", version, strings.Join(tags, "."))
	return publish(filepath.Join(folder, name), func(w io.Writer) error { return packWheel(w, files) })
}

// record lists the files of a wheel with their hashes, and then itself.
func record(files map[string][]byte, own string) (list []byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hash := sha256.Sum256(files[name])
		list = fmt.Appendf(list, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(hash[:]), len(files[name]))
	}
	return append(list, own+",,\n"...)
}

func packWheel(w io.Writer, files map[string][]byte) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header, mode := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}, fs.FileMode(0o644)
		if strings.HasPrefix(name, "sdc/bin/") {
			mode = 0o755
		}
		header.SetMode(mode)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
