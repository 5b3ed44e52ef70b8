// The page: it opens scripts, keeps the editor, the draft and the file in step, and runs every edit.
import { baseOf, draftKeys, recall, store, storeDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { Pane } from "./pane.js";

const [menu, revert, download, find, status, notice, area, lines, problems, report] =
  ["menu", "revert", "download", "find", "status", "notice", "text", "lines", "problems", "report"].map((id) => document.getElementById(id));

const scratch = "new/scratch.sd";
const starter = `# Scratch
#
# Each edit runs this script again. Above, the Tour is the place to start, the Manual has the whole language, and the menu has more examples.
wire Coin = {heads, tails}
dist toss : Coin = [0.5, 0.5]
print toss * toss
`;

async function ask(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("sdc serve does not answer");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

let offered = await ask("menu");
const editor = new Editor(area, lines, offered.Keywords, edited);
const pane = new Pane(report, run, openCounterexample);

// The script in the editor:
//   original  the text of its file, or null if it has none
//   base      the text of the file from which the editor's text was made
//   stored    the draft as this tab last read or wrote it, or null for none
//   unsaved   whether the editor has text that is not stored
let current;
let running = new AbortController();

const folderKey = (path) => `file:${offered.Root}/${path}`;
const nameOf = (key) => key.split("/").at(-1);

// Returns the file that the server offers under a key, if there is one.
function fileOf(key) {
  const path = offered.Folder?.find((path) => folderKey(path) === key);
  if (path) return { path, example: false };
  const example = [...offered.Examples, ...offered.Paper].find((path) => `example/${path}` === key);
  return example && { path: example, example: true };
}

// Every draft is in the menu, even if its file has gone or lies in another folder.
function fillMenu() {
  const fileless = [...new Set([scratch, ...draftKeys(), current?.key ?? scratch])].filter((key) => !fileOf(key));
  const isNew = (key) => key.startsWith("new/");
  const groups = [
    ["Folder", (offered.Folder ?? []).map((path) => new Option(path, folderKey(path)))],
    ["Yours", fileless.filter(isNew).map((key) => new Option(nameOf(key), key))],
    ["Drafts with no file here", fileless.filter((key) => !isNew(key)).map((key) => new Option(key.replace(/^file:/, ""), key))],
    ["Examples", offered.Examples.map((path) => new Option(path, `example/${path}`))],
    ["The paper", offered.Paper.map((path) => new Option(path, `example/${path}`))],
  ].filter(([, options]) => options.length > 0);
  const values = (options) => options.map(({ value }) => value).join("\n");
  if (values(groups.flatMap(([, options]) => options)) === values([...menu.options])) return; // it may be open
  menu.replaceChildren(...groups.map(([label, options]) => {
    const group = Object.assign(document.createElement("optgroup"), { label });
    group.append(...options);
    return group;
  }));
  menu.value = current?.key;
}

// Returns the text that a script has on disk now, or null if it has no file.
async function originalOf(key) {
  offered = await ask("menu").catch(() => offered); // a draft can be opened without the server
  const file = fileOf(key);
  return file ? (await ask("text?" + new URLSearchParams(file))).replace(/\r\n?/g, "\n") : null;
}

// A file that has been renamed takes its draft along: the draft was made from just this text, and has lost its file.
function followRename(key, original) {
  const inFolder = (key) => key.startsWith(folderKey(""));
  const old = draftKeys().find((old) => inFolder(old) && !fileOf(old) && baseOf(old) === original);
  if (original && old && inFolder(key) && recall(key) === null && storeDraft(key, recall(old), original)) storeDraft(old, null);
}

let wanted;
async function open(key) {
  wanted = key;
  status.textContent = "running…";
  let original;
  try {
    original = await originalOf(key);
  } catch (error) {
    if (!current) await open(scratch);
    menu.value = current.key;
    status.textContent = "stopped";
    list([{ Message: error.message }]);
    return;
  }
  if (wanted !== key) return;
  followRename(key, original);
  current = { key, original };
  store(`open in ${offered.Root}`, key);
  takeStored();
  editor.goTo(1, 0);
  fillMenu();
  menu.value = key;
  pane.clear();
  await run();
}

// Shows the stored draft, or else the file.
function takeStored() {
  const stored = recall(current.key);
  Object.assign(current, { stored, base: stored === null ? current.original : baseOf(current.key), unsaved: false });
  const untouched = stored === null || stored === current.base && current.original !== null;
  editor.text = untouched ? startOf(current) : stored;
  save();
}

const startOf = ({ key, original }) => original ?? (key === scratch ? starter : "");
const overtaken = () => recall(current.key) !== current.stored;
const fileChanged = () => current.original !== null && current.base !== current.original;

// Stores the editor's text, but never over a draft that this tab has not seen.
function save() {
  const draft = editor.text === startOf(current) ? null : editor.text;
  if (draft === null) current.base = current.original;
  current.unsaved = overtaken() || !storeDraft(current.key, draft, current.base) && draft !== null;
  if (!current.unsaved) current.stored = draft;
  revert.disabled = draft === null;
  advise();
}

// Says where the editor, the stored draft and the file are at odds, and offers the choices.
function advise() {
  const name = nameOf(current.key);
  if (overtaken()) {
    offer(`${name} has been changed in another tab, so this text is not being kept.`, {
      "Use the other tab's": () => { takeStored(); run(); },
      "Keep this one": () => { current.stored = recall(current.key); save(); },
    });
  } else if (current.unsaved) {
    offer("The browser cannot keep this text.", { Download: saveAs });
  } else if (fileChanged()) {
    offer(`${name} has changed on disk since you began this draft.`, {
      "Use the file": () => editor.replace(current.original),
      "Keep my draft": () => { current.base = current.original; save(); },
    });
  } else if (current.original === null && !current.key.startsWith("new/")) {
    offer(`${name} is not in the folder that is being served. This is only a draft of it.`, { Download: saveAs });
  } else {
    notice.replaceChildren();
  }
}

function offer(message, choices) {
  if (notice.firstChild?.textContent === message) return; // a screen reader says it once
  notice.replaceChildren(message, ...Object.entries(choices).map(([textContent, onclick]) =>
    Object.assign(document.createElement("button"), { textContent, onclick })));
}

// Catches up with the disk and with other tabs.
async function refresh() {
  const script = current;
  if (!script) return;
  const original = await originalOf(script.key).catch(() => script.original);
  if (script !== current) return;
  const text = editor.text;
  if (original === null && script.original !== null && recall(script.key) === null) { // the file has gone: keep its text
    script.original = null;
    save();
  }
  script.original = original;
  if (!script.unsaved && text !== (recall(script.key) ?? startOf(script))) {
    takeStored();
    run();
  } else {
    if (!script.unsaved) Object.assign(script, { stored: recall(script.key), base: baseOf(script.key) });
    save();
  }
  fillMenu();
}

function edited() {
  save();
  run();
}

// Giving up a request ends its run.
async function run() {
  running.abort();
  const { signal } = (running = new AbortController());
  const start = performance.now();
  report.classList.add("stale");
  status.textContent = "running…";
  const { path, example } = fileOf(current.key) ?? { path: nameOf(current.key) };
  const body = JSON.stringify({ Path: path, Example: example, Text: editor.text, Unfolded: pane.unfoldedLines });
  const outcome = await ask("run", { method: "POST", body, signal }).catch((error) => ({ Problems: [{ Message: error.message }] }));
  if (signal.aborted) return;
  if (outcome.Report) {
    pane.show(outcome.Report, outcome.Complete);
    report.classList.remove("stale");
  }
  editor.mark(outcome.Problems ?? []);
  list(outcome.Problems ?? []);
  status.textContent = outcome.Report ? `ran in ${Math.round(performance.now() - start)} ms` : "stopped";
}

function list(found) {
  problems.replaceChildren(...found.map(({ Line, From, Message }) => {
    const item = document.createElement("li");
    const button = item.appendChild(document.createElement("button"));
    button.textContent = Line ? `line ${Line}: ${Message}` : Message;
    if (Line) button.addEventListener("click", () => editor.goTo(Line, From));
    return item;
  }));
}

function saveAs() {
  const href = URL.createObjectURL(new Blob([editor.text]));
  Object.assign(document.getElementById("file"), { href, download: nameOf(current.key) }).click();
  URL.revokeObjectURL(href);
}

const mayLeave = () => !current?.unsaved || confirm(`The browser has not kept this text of ${nameOf(current.key)}. Leave it?`);

async function openCounterexample(text) {
  if (!mayLeave()) return;
  let key = "new/counterexample.sd";
  for (let n = 2; ![null, text].includes(recall(key)); n++) key = `new/counterexample-${n}.sd`;
  await open(key);
  if (current.key === key && editor.text !== text) editor.replace(text);
}

menu.addEventListener("change", () => (mayLeave() ? open(menu.value) : (menu.value = current.key)));
find.addEventListener("click", () => pane.goTo(editor.cursorLine));
revert.addEventListener("click", async () => {
  const script = current;
  await refresh();
  if (script !== current) return;
  if (script.original !== null || confirm(`${nameOf(script.key)} has no file, so this is its only copy. Delete it?`)) {
    editor.replace(startOf(script));
  }
});
// A download is usually saved over the file, so it waits while a change on disk has not been seen.
download.addEventListener("click", async () => {
  const known = fileChanged();
  await refresh();
  if (known || !fileChanged()) saveAs();
});
addEventListener("storage", ({ key }) => key === current?.key && !document.hidden && refresh());
addEventListener("focus", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("beforeunload", (event) => current?.unsaved && event.preventDefault());

await open([recall(`open in ${offered.Root}`), folderKey(offered.Folder?.[0])]
  .find((key) => key && (fileOf(key) || key.startsWith("new/"))) ?? "example/weather.sd");
