package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMath(t *testing.T) {
	for text, want := range map[string][2]string{
		"c1":           {"c₁", `{$c$}\textsubscript{1}`},
		"q_12":         {"q₁₂", `{$q$}\textsubscript{12}`},
		"s[t]":         {"sₜ", `{$s$}\textsubscript{{$t$}}`},
		"x[1, 2]":      {"x₁,₂", `{$x$}\textsubscript{{1}{,}{2}}`},
		"M_S":          {"M_S", `{$M$}\textsubscript{{$S$}}`},
		"σ'":           {"σ′", `{$\sigma$}{$'$}`},
		"Ω₂":           {"Ω₂", `{$\Omega$}\textsubscript{2}`},
		"prior":        {"prior", `prior`},
		"to_c":         {"to_c", `{t}{o}{\_}{c}`},
		"1e5":          {"1e5", `1e5`},
		"id[X]":        {"id[X]", `{i}{d}{[}{$X$}{]}`},
		"ab\x1b[2J\nc": {"ab?[2J c", `{a}{b}{?}{[}{2}{J}{\ }{$c$}`},
	} {
		tex, _ := Math(text).tex()
		if diff := cmp.Diff(want, [2]string{Math(text).String(), tex}); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestAuthorsLabels(t *testing.T) {
	for text, want := range map[string][2]string{
		`c†`:                    {"c†", `{$c$}{$^\dagger$}`},
		`$c^\dagger$`:           {"c^†", `$c^\dagger$`},
		`$\mu_{t+1}$`:           {"μₜ₊₁", `$\mu_{t+1}$`},
		`$\bar q \mathrm{id}'$`: {"q\u0304id′", `$\bar q \mathrm{id}'$`},
		`\mu`:                   {`\mu`, `{$\backslash$}{m}{u}`},
		`$5`:                    {"$5", `{\char36}{5}`},
	} {
		label, err := Parse(text)
		tex, _ := label.tex()
		if diff := cmp.Diff(want, [2]string{label.String(), tex}); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", text, err, diff)
		}
	}
	for _, text := range []string{`${a$`, `$a}$`, `$a^$`, `$a$b$`, `$a%$`, `$a\$`} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

const awkward = `<b>&_%$\`

func sample(labels ...Label) *Figure {
	f := &Figure{Width: 400, Height: 60, Title: awkward + `"`}
	f.Shapes = []Shape{{Path: Path{}.Circle(Pt(30, 30), 20), Fill: Blue(255), Stroke: Black(128), Width: 1, Dash: 3}}
	for _, l := range labels {
		f.Texts = append(f.Texts, Text{At: Pt(200, 30), Label: l, Size: 12, Ink: Black(255)})
	}
	return f
}

func written(t *testing.T, path string, f *Figure) []byte {
	t.Helper()
	format, err := FormatOf(path)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := format(&out, f); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestLabelStaysTextInSVG(t *testing.T) {
	decoder := xml.NewDecoder(bytes.NewReader(written(t, "a.svg", sample(Plain(awkward), Math(awkward), Plain("\x00\uFFFE")))))
	var text strings.Builder
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
	if diff := cmp.Diff([]string{awkward, awkward, "??"}, strings.Fields(text.String())); diff != "" {
		t.Error(diff)
	}
}

func TestTikZCompiles(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil || exec.Command("kpsewhich", "tikz.sty").Run() != nil {
		t.Skip("no pdflatex with TikZ")
	}
	var every []rune
	for _, span := range [][2]rune{{' ', '~'}, {'Α', 'ω'}} {
		for r := span[0]; r <= span[1]; r++ {
			if texCharacter(r) != "" {
				every = append(every, r)
			}
		}
	}
	f := sample(Plain(awkward), Plain(string(every)+"′µ"+symbols), Math("σ_1'").Transposed(), Plain("Привет é 中"), Plain(`\input{missing}^^5c`))
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.tikz"), written(t, "a.tikz", f), 0o644); err != nil {
		t.Fatal(err)
	}
	// The document restyles the picture and reads it in, and as .tex the picture also stands alone.
	document := `\documentclass{article}\usepackage{tikz}\tikzset{sdc shape/.style={fill=red}}\begin{document}\input{a.tikz}\input{a.tex}\end{document}`
	for _, file := range []struct {
		name string
		text []byte
	}{{"a.tex", written(t, "a.tex", f)}, {"b.tex", []byte(document)}} {
		if err := os.WriteFile(filepath.Join(dir, file.name), file.text, 0o644); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), "pdflatex", "-interaction=nonstopmode", "-halt-on-error", file.name)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("(1 page")) {
			t.Errorf("%s: %v\n%s", file.name, err, output)
		}
	}
}

func TestPNGShowsItsShapes(t *testing.T) {
	picture, err := png.Decode(bytes.NewReader(written(t, "a.PNG", sample())))
	if err != nil {
		t.Fatal(err)
	}
	r, _, b, _ := picture.At(90, 90).RGBA()
	if diff := cmp.Diff([]int{1200, int(Blue(255).R), int(Blue(255).B)}, []int{picture.Bounds().Dx(), int(r >> 8), int(b >> 8)}); diff != "" {
		t.Error(diff)
	}
}

// Each of these is drawn from outlines, in which a character that the font lacks must still differ from another.
func TestDifferentLettersLookDifferent(t *testing.T) {
	for _, path := range []string{"a.pdf", "a.tikz"} {
		seen := map[string]string{}
		for _, text := range []string{"σ", "ω", "Ж", "中", "文"} {
			look := string(written(t, path, sample(Math(text))))
			if other, ok := seen[look]; ok {
				t.Errorf("%s: %s looks like %s", path, text, other)
			}
			seen[look] = text
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := FormatOf("a.jpg"); err == nil {
		t.Error("a.jpg was accepted")
	}
	for _, format := range []Format{writePNG, writeTikZ} {
		if err := format(io.Discard, &Figure{Width: 1e5, Height: 1e5}); err == nil || !strings.Contains(err.Error(), "too large") {
			t.Errorf("a huge figure: got %v", err)
		}
	}
}
