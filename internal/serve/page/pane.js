// The report beside the editor. From one run to the next it keeps its place, and what the reader has unfolded.

export class Pane {
  #report;
  #scroller;
  #openScript;
  // A part is a cell and the prose after it: { element, code, html, line }.
  #parts = [];
  // The titles of the unfolded sections of each cell, by its code.
  #unfolded = new Map();

  // stepsWanted is called when steps are unfolded that have not been drawn.
  constructor(report, stepsWanted, openScript) {
    this.#report = report;
    this.#scroller = report.parentElement;
    this.#openScript = openScript;
    report.addEventListener("toggle", ({ target }) => {
      const part = this.#parts.find(({ element }) => element.contains(target));
      if (!part) return;
      this.#unfolded.set(part.code, sectionsOf(part).filter(({ section }) => section.open).map(({ title }) => title));
      if (target.open && target.querySelector(".undrawn")) stepsWanted();
    }, { capture: true });
  }

  // The first lines of the cells in which something is unfolded.
  get unfoldedLines() {
    return this.#parts.filter(({ code }) => this.#unfolded.get(code)?.length).map(({ line }) => line);
  }

  clear() {
    this.#parts = [];
    this.#unfolded.clear();
    this.#report.replaceChildren();
  }

  goTo(line) {
    this.#parts.findLast((part) => part.line <= line)?.element.scrollIntoView();
  }

  // Parses only the cells that have changed. After an error, each keeps the room of the results that it has lost.
  show(html, complete) {
    const top = this.#scroller.getBoundingClientRect().top;
    const anchor = this.#parts.find(({ element }) => element.getBoundingClientRect().bottom > top)?.element;
    const anchorTop = anchor?.getBoundingClientRect().top;
    const heights = new Map(complete ? [] : this.#parts.map(({ element }) => [element, element.offsetHeight]));
    const parts = split(html);
    const earlier = align(this.#parts, parts);
    for (const old of this.#parts) if (!earlier.includes(old)) old.element.remove();
    parts.forEach((part, i) => {
      const old = earlier[i];
      part.element = old?.element ?? this.#report.insertBefore(document.createElement("div"), this.#report.children[i] ?? null);
      part.element.style.minHeight = heights.has(part.element) ? heights.get(part.element) + "px" : "";
      if (old && !this.#unfolded.has(part.code) && this.#unfolded.has(old.code)) this.#unfolded.set(part.code, this.#unfolded.get(old.code));
      if (old?.html !== part.html) this.#fill(part);
    });
    this.#parts = parts;
    if (anchor?.isConnected) this.#scroller.scrollTop += anchor.getBoundingClientRect().top - anchorTop;
  }

  #fill(part) {
    part.element.innerHTML = part.html;
    for (const { section, title } of sectionsOf(part)) section.open = this.#unfolded.get(part.code)?.includes(title) ?? false;
    for (const counterexample of part.element.querySelectorAll("[data-script]")) {
      const button = Object.assign(document.createElement("button"), { textContent: "Open as a script" });
      button.addEventListener("click", () => this.#openScript(counterexample.dataset.script));
      counterexample.prepend(button);
    }
  }
}

// A line's number is kept out of the HTML, so that a cell which has only moved is not parsed again.
function split(article) {
  return article.slice(article.indexOf(">") + 1, article.lastIndexOf("</article>")).split(/(?=<section class="cell")/).map((html) => ({
    html: html.replace(/^(<section class="cell") data-line="\d+"/, "$1"),
    line: Number(html.match(/^<section class="cell" data-line="(\d+)"/)?.[1] ?? 0),
    code: html.match(/<pre class="code">(.*?)<\/pre>/s)?.[1] ?? "",
  }));
}

// Returns the old part, if any, of each new one. Those after an edit are counted from the end, the rest from the start.
function align(old, parts) {
  let tail = 0;
  while (tail < Math.min(old.length, parts.length) && old.at(-1 - tail).code === parts.at(-1 - tail).code) tail++;
  const head = old.slice(0, old.length - tail);
  return parts.map((_, i) => (i < parts.length - tail ? head[i] : old.at(i - parts.length)));
}

// The sections of a part that can be unfolded, each with a title that no other has.
function sectionsOf(part) {
  const counts = new Map();
  return [...part.element.querySelectorAll("details")].map((section) => {
    const summary = section.firstElementChild.textContent;
    counts.set(summary, (counts.get(summary) ?? 0) + 1);
    return { section, title: `${summary} ${counts.get(summary)}` };
  });
}
