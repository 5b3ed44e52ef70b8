package serve

// This file finds and reads the scripts that the page can open.

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sdc/examples"
	"sdc/internal/assist"
	"sdc/internal/source"
)

// A menu lists the scripts that the page can open, and the words that it highlights.
type menu struct {
	Examples, Paper, Folder, Keywords []string
	// Root is the full name of the folder. The page keeps the drafts of different folders apart by it.
	Root string
}

func (s *server) menu(w http.ResponseWriter, _ *http.Request) {
	m := menu{Keywords: assist.Keywords[:], Root: filepath.ToSlash(s.Folder)}
	// The patterns are valid, and Glob has no other error.
	m.Examples, _ = fs.Glob(examples.Files, "*.sd")
	m.Paper, _ = fs.Glob(examples.Files, "paper/*.sd")
	if s.Folder != "" {
		m.Folder = scriptsIn(os.DirFS(s.Folder))
	}
	reply(w, m)
}

// scriptsIn lists the scripts of a folder and then those of its subfolders, level by level. It leaves out
// what is hidden, and stops early in a huge tree.
func scriptsIn(folder fs.FS) (scripts []string) {
	const mostFolders = 1000
	folders := []string{"."}
	for i := 0; i < len(folders) && i < mostFolders; i++ {
		entries, _ := fs.ReadDir(folder, folders[i]) // a folder that cannot be read has no script to offer
		for _, entry := range entries {
			switch name := path.Join(folders[i], entry.Name()); {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir():
				folders = append(folders, name)
			case source.Extension(name) == ".sd":
				scripts = append(scripts, name)
			}
		}
	}
	return scripts
}

// text gives the text of a script.
func (s *server) text(w http.ResponseWriter, r *http.Request) {
	path := r.FormValue("path")
	if source.Extension(path) != ".sd" {
		http.Error(w, "only a script can be opened", http.StatusNotFound)
		return
	}
	file, err := s.opener(r.FormValue("example") == "true").Text(path)
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	reply(w, file.Text)
}

// opener opens the files of the folder, and for an example first those of the examples.
func (s Settings) opener(example bool) source.Opener {
	return func(path string) (fs.File, error) {
		if example {
			if file, err := examples.Files.Open(filepath.ToSlash(path)); err == nil {
				return file, nil
			}
		}
		if s.Folder == "" {
			return nil, errors.New("the playground reads files only if it is started with a folder: sdc serve FOLDER")
		}
		if !filepath.IsLocal(path) {
			return nil, errors.New("the playground reads only by relative paths inside its folder")
		}
		return os.OpenInRoot(s.Folder, path)
	}
}
