// The drafts that the browser keeps. Each is stored under the key of its script:
//
//   new/scratch.sd          a script that has no file
//   example/hmm.sd          an example
//   file:/home/a/model.sd   a file, by its full name, so that two folders never share a draft
//
// Beside a draft is its base: the text of the file from which it was made.

// A browser may refuse storage, or have none left.
function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

export const recall = (key) => attempt(() => localStorage.getItem(key), null);

// Stores a text, or removes it if it is null, and reports whether that worked.
export const store = (key, text) => attempt(() => {
  if (text === null) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
  return true;
}, false);

export const draftKeys = () => attempt(() => Object.keys(localStorage), []).filter((key) => /\.sd$/i.test(key)).sort();

export const baseOf = (key) => recall(key + " base");

// The text goes first: if there is no room for the base, the page asks which text to keep, and nothing is lost.
export function storeDraft(key, text, base) {
  if (text === recall(key) && (text === null || base === baseOf(key))) return true; // a tab that only reads must not write
  const stored = store(key, text);
  if (stored) store(key + " base", text === null ? null : base);
  return stored;
}
