// The editor: a text area over a coloured copy of its lines, which also carries the marks of problems.

const token = /(#.*)|("(?:[^"\\]|\\.)*"?|`[^`]*`?)|(\d*\.?\d+(?:[eE][+-]?\d+)?)|([\p{L}_][\p{L}\p{N}\p{M}_']*)|(\.\.|[-+*/%^;=<>~!|⊗∘→]+)|[^]/gu;
const styles = ["", "comment", "string", "number", "keyword", "operator"];

export class Editor {
  #area;
  #lines;
  #keywords;
  #shown = [];

  constructor(area, lines, keywords, edited) {
    this.#area = area;
    this.#lines = lines;
    this.#keywords = new Set(keywords);
    const sheet = area.parentElement; // it listens, since the text area is replaced
    sheet.addEventListener("input", () => {
      this.#paint();
      edited();
    });
    sheet.addEventListener("scroll", () => this.#area.scrollTo(0, 0), { capture: true }); // only the editor scrolls
    sheet.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) {
        event.preventDefault();
        this.#type("\n" + this.#beforeCursor().at(-1).match(/^[ \t]*/)[0]);
      }
    });
  }

  get text() { return this.#area.value; }

  // Starts afresh. Only a new text area has no edits to undo, which would be applied to the wrong text.
  set text(text) {
    const old = this.#area;
    const focused = document.activeElement === old;
    this.#area = Object.assign(old.cloneNode(), { value: text, readOnly: false });
    this.#area.setSelectionRange(old.selectionStart, old.selectionStart);
    old.replaceWith(this.#area);
    if (focused) this.#area.focus({ preventScroll: true });
    this.#paint();
  }

  get cursorLine() { return this.#beforeCursor().length; }

  // Changes the whole text as an edit that can be undone.
  replace(text) {
    this.#area.select();
    this.#type(text);
  }

  goTo(line, column) {
    const offset = this.#shown.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, column);
    this.#area.setSelectionRange(offset, offset);
    this.#area.focus({ preventScroll: true });
    this.#lines.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  // Marks the first problem of each line.
  mark(problems) {
    for (const row of this.#lines.querySelectorAll("[data-problem]")) row.replaceWith(this.#row(row.textContent));
    for (const problem of problems.toReversed()) {
      this.#lines.children[problem.Line - 1]?.replaceWith(this.#row(this.#shown[problem.Line - 1], problem));
    }
  }

  #beforeCursor() { return this.text.slice(0, this.#area.selectionStart).split("\n"); }

  #type(text) {
    this.#area.focus();
    document.execCommand("insertText", false, text); // nothing newer keeps the undo history
    this.#lines.children[this.cursorLine - 1].scrollIntoView({ block: "nearest" });
  }

  // Paints the lines between the first and the last that have changed.
  #paint() {
    const was = this.#shown;
    const now = (this.#shown = this.text.split("\n"));
    const shorter = Math.min(was.length, now.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && was[head] === now[head]) head++;
    while (head + tail < shorter && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
    const changed = document.createRange();
    changed.setStart(this.#lines, head);
    changed.setEnd(this.#lines, was.length - tail);
    changed.deleteContents();
    const rows = document.createDocumentFragment();
    for (const line of now.slice(head, now.length - tail)) rows.append(this.#row(line));
    changed.insertNode(rows);
  }

  #row(line, problem) {
    const row = document.createElement("div");
    if (problem) row.dataset.problem = problem.Message;
    for (const match of line.matchAll(token)) {
      const text = match[0];
      let style = styles[match.findLastIndex(Boolean)];
      if (style === "keyword" && !this.#keywords.has(text)) style = "";
      if (problem && match.index < problem.To && match.index + text.length > problem.From) style += " wrong";
      row.append(style ? Object.assign(document.createElement("span"), { className: style, textContent: text }) : text);
    }
    row.normalize();
    return row;
  }
}
