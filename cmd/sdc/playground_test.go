package main

// These tests use the playground's page as a person would, in each browser that is installed.

import (
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sdc/internal/browser"
)

// A visitor has a playground open in a browser. Its folder starts with model.sd.
type visitor struct {
	playground
	*browser.Browser
	folder string
}

const firstModel = "print 1\n"

func TestPlayground(t *testing.T) {
	for _, kind := range []browser.Kind{browser.Chromium, browser.Firefox} {
		t.Run(kind.Name, func(t *testing.T) {
			b, err := browser.Start(kind)
			if errors.Is(err, exec.ErrNotFound) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			defer b.Close()
			for name, test := range map[string]func(*visitor){
				"editing": (*visitor).edits, "two folders": (*visitor).servesTwoFolders, "change on disk": (*visitor).changesTheFile,
				"two tabs": (*visitor).usesTwoTabs, "rename": (*visitor).renames, "scratch": (*visitor).revertsScratch,
				"report": (*visitor).watchesTheReport,
			} {
				t.Run(name, func(t *testing.T) {
					v := &visitor{Browser: b, folder: t.TempDir()}
					saveIn(t, v.folder, "model.sd", firstModel)
					v.playground = serveOn(t, "0", v.folder, "--timeout", "50s") // a new port has no drafts
					v.check(b.Call("/window/rect", browser.Fields{"width": 1280, "height": 800}, nil))
					v.load()
					test(v)
				})
			}
		})
	}
}

func (v *visitor) load() {
	v.Helper()
	v.check(v.Visit(v.address))
	v.check(v.Settle())
}

func (v *visitor) do(script string, args ...string) {
	v.Helper()
	v.check(v.Run(nil, script, args...))
}

func (v *visitor) paste(text string) {
	v.Helper()
	_, err := v.Append(text)
	v.check(err)
}

// click clicks the first button or summary that has a text.
func (v *visitor) click(text string) {
	v.Helper()
	var element map[string]string
	v.check(v.Run(&element, `return [...document.querySelectorAll("button, summary")].find((e) => e.textContent === args[0])`, text))
	if len(element) == 0 {
		v.Fatalf("there is no button %s", text)
	}
	for _, id := range element {
		v.check(v.Call("/element/"+id+"/click", browser.Fields{}, nil))
	}
}

// eventually waits until an attempt has no error.
func (v *visitor) eventually(attempt func() error) {
	v.Helper()
	err := attempt()
	for deadline := time.Now().Add(30 * time.Second); err != nil && time.Now().Before(deadline); err = attempt() {
		time.Sleep(20 * time.Millisecond)
	}
	v.check(err)
}

// await waits until a JavaScript expression has a value that fits.
func (v *visitor) await(expression, want string, fits func(got, want string) bool) {
	v.Helper()
	v.eventually(func() error {
		var got string
		if v.check(v.Run(&got, "return String("+expression+")")); !fits(got, want) {
			return errors.New(expression + " is\n" + got + "\nwant\n" + want)
		}
		return nil
	})
}

func (v *visitor) expectValue(expression, want string) {
	v.Helper()
	v.await(expression, want, func(got, want string) bool { return got == want })
}

func (v *visitor) expectText(want string) {
	v.Helper()
	v.expectValue(`document.getElementById("text").value`, want)
}

// expect waits until some elements have a text among theirs or, for "", have none.
func (v *visitor) expect(selector, want string) {
	v.Helper()
	v.await(`[...document.querySelectorAll("`+selector+`")].map((e) => e.textContent).join("|")`, want,
		func(got, want string) bool { return strings.Contains(got, want) && (want != "" || got == "") })
}

// serveAgain serves a folder on the same port.
func (v *visitor) serveAgain(folder string) {
	address, err := url.Parse(v.address)
	v.check(err)
	v.stop()
	v.playground = serveOn(v.T, address.Port(), folder)
	v.load()
}

func (v *visitor) edits() {
	v.expectText(firstModel)
	v.check(v.Choose("weather.sd"))
	v.expect("#report td", "0.6585")
	v.expect("#report svg", "prior")
	v.expect("#lines .keyword", "wire|wire|dist|channel")
	v.expect("#problems", "")

	v.paste("print 1234 * ")
	v.check(v.Press('3'))
	v.check(v.Press('\uE007')) // Enter
	v.expect("#report .output", "3702")
	v.paste(`print "𝕊<b>x</b>", prior ⊗ loks`)
	v.expect("[data-problem] .wrong", "loks")
	v.expect("#problems", "did you mean looks?")
	v.expect("b", "")

	v.check(v.Choose("tiger.sd"))
	v.expect("#problems", "")
	// The text area and its coloured copy break their lines alike.
	v.expectValue(`(() => {
		const area = document.getElementById("text");
		area.style.height = 0;
		const height = area.scrollHeight;
		area.style.height = "";
		return Math.abs(height - document.getElementById("lines").offsetHeight) <= 1;
	})()`, "true")
	v.check(v.Choose("weather.sd"))
	v.load()
	v.expect("[data-problem] .wrong", "loks")

	v.click("Revert")
	v.expect("#problems", "")
	v.paste("check prior == uniform[Weather]")
	v.expect("[data-problem]", "check prior")
	v.expect("#problems", "fails")
}

func (v *visitor) servesTwoFolders() {
	other := v.TempDir()
	saveIn(v.T, other, "model.sd", "print 2\n")
	saveIn(v.T, other, "parts/deep.sd", "print 3\n")
	v.paste("# A")
	v.serveAgain(other)
	v.expectText("print 2\n")
	v.paste("# B")
	v.click("Revert")
	v.expectText("print 2\n")
	v.check(v.Choose("parts/deep.sd"))
	v.expectText("print 3\n")
	v.serveAgain(v.folder)
	v.expectText(firstModel + "# A")
}

func (v *visitor) changesTheFile() {
	change := func(text string) { saveIn(v.T, v.folder, "model.sd", text) }
	v.paste("# mine")
	change("print 2\n")
	v.load()
	v.expect("#notice", "changed on disk")
	v.expectText(firstModel + "# mine")
	v.click("Keep my draft")
	v.load()
	v.expect("#notice", "")

	// A download would be saved over a change that has not been seen.
	change("print 3\n")
	v.do(`window.downloads = 0; document.getElementById("file").addEventListener("click", (e) => { window.downloads++; e.preventDefault() })`)
	v.click("Download")
	v.expect("#notice", "changed on disk")
	v.expectValue("downloads", "0")
	v.click("Download")
	v.expectValue("downloads", "1")
	v.click("Use the file")
	v.expectText("print 3\n")
	v.expect("#notice", "")

	v.paste("# again")
	change("print 4\n")
	v.click("Revert")
	v.expectText("print 4\n")
	v.check(v.Press(browser.Control, 'z'))
	v.expectText("print 3\n# again")

	// A draft that has been saved as the file is a draft no more.
	change("print 3\n# again")
	v.load()
	change("print 5\n")
	v.load()
	v.expectText("print 5\n")
	v.expect("#notice", "")
}

func (v *visitor) usesTwoTabs() {
	var older string
	var newer struct{ Handle string }
	turnTo := func(tab string) { v.check(v.Call("/window", browser.Fields{"handle": tab}, nil)) }
	v.check(v.Get("/window", &older))
	v.check(v.Call("/window/new", browser.Fields{}, &newer))
	turnTo(newer.Handle)
	v.load()
	v.paste("# newer")
	turnTo(older)
	v.expectText(firstModel + "# newer")

	// A sleeping tab hears of no change, just as a tab hears of none that it stores itself.
	const draft = `localStorage[document.getElementById("menu").value]`
	v.do(draft + ` = "# newest"; document.getElementById("text").focus(); document.execCommand("insertText", false, "#")`)
	v.expect("#notice", "another tab")
	v.expectValue(draft, "# newest")
	v.click("Use the other tab's")
	v.expectText("# newest")
	turnTo(newer.Handle)
	v.expectText("# newest")
	v.check(v.Visit("about:blank"))
	turnTo(older)
}

func (v *visitor) renames() {
	v.paste("# mine")
	v.check(os.Rename(filepath.Join(v.folder, "model.sd"), filepath.Join(v.folder, "renamed.sd")))
	v.load()
	v.expect("#menu :checked", "renamed.sd")
	v.expectText(firstModel + "# mine")

	v.check(os.Remove(filepath.Join(v.folder, "renamed.sd")))
	v.load()
	folder, err := filepath.EvalSymlinks(v.folder)
	v.check(err)
	v.check(v.Choose(filepath.ToSlash(folder) + "/renamed.sd"))
	v.expectText(firstModel + "# mine")
	v.expect("#notice", "only a draft")
}

func (v *visitor) revertsScratch() {
	answer := func(choice string) {
		v.click("Revert")
		v.eventually(func() error { return v.Call("/alert/"+choice, browser.Fields{}, nil) })
	}
	v.check(v.Choose("scratch.sd"))
	v.expect("#report td", "0.25")
	v.paste("# my only copy")
	answer("dismiss")
	v.expect("#lines", "my only copy")
	answer("accept")
	v.expect("#revert:enabled", "")
	v.check(v.Choose("model.sd"))
	v.check(v.Press(browser.Control, 'z'))
	v.check(v.Press(browser.Control, 'z'))
	v.expectText(firstModel)
	v.load()
	v.expectText(firstModel)
}

func (v *visitor) watchesTheReport() {
	typeAtStart := func(text string) {
		v.do(`const area = document.getElementById("text"); area.focus(); area.setSelectionRange(0, 0);
			document.execCommand("insertText", false, args[0])`, text)
		v.check(v.Settle())
	}
	v.paste("wire X\nbox f, g : X -> X\nrule idle : f ; f == f\n" + strings.Repeat("print 2\n", 20) +
		"prove f ; f ; f == f by idle\nprove f == g\n" + strings.Repeat("print 3\n", 20))
	v.do(`document.querySelector("details").scrollIntoView({ block: "center" })`)
	v.click("Steps")
	v.expect("details[open] .chain", "idle")
	const place = `[...document.querySelectorAll(".code")].find((e) => e.textContent.includes("by idle")).getBoundingClientRect().top`
	v.do("window.place = " + place)
	for _, edit := range []string{"print 4\n", "print nothing\n", "# "} {
		typeAtStart(edit)
		v.expectValue("Math.round(Math.abs("+place+" - place) / 4)", "0")
	}
	v.expect("details[open] .chain", "idle")

	v.click("Counterexample")
	v.click("Open as a script")
	v.expect("#menu :checked", "counterexample.sd")
	v.expect("#problems", "fails")
}
