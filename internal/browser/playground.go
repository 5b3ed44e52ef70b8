package browser

// This file uses the playground.

// settle waits until the page has painted the outcome of its latest run.
const settle = `await new Promise(function wait(done) {
	if (/^(ran|stopped)/.test(document.getElementById("status").textContent)) requestAnimationFrame(() => setTimeout(done));
	else setTimeout(wait, 1, done);
});`

// Settle waits until the page shows the outcome of its latest run.
func (b *Browser) Settle() error { return b.Run(nil, settle) }

// Choose opens a script by its name in the menu, such as hmm.sd.
func (b *Browser) Choose(name string) error {
	return b.Run(nil, `const menu = document.getElementById("menu");
		menu.value = [...menu.options].find((option) => option.text === args[0]).value;
		menu.dispatchEvent(new Event("change"));`+settle, name)
}

// Append pastes some text at the end of the script, and returns the seconds until the page shows the outcome.
func (b *Browser) Append(text string) (seconds float64, err error) {
	err = b.Run(&seconds, `const start = performance.now();
		const area = document.getElementById("text");
		area.focus();
		area.selectionStart = area.selectionEnd = area.value.length;
		document.execCommand("insertText", false, args[0]);`+settle+`
		if (document.getElementById("status").textContent === "stopped") throw new Error(document.getElementById("problems").textContent);
		return (performance.now() - start) / 1000`, text)
	return seconds, err
}
