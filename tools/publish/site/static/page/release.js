// Tells a returning reader of a new release. JupyterLite's bar uses this too.
const root = new URL("../../", import.meta.url);
const KEY = `course-release ${root.pathname}`;

const isNewer = (one, other) => one.localeCompare(other, "en", { numeric: true }) > 0;

/** The first releases noted no number, but their readers have notebooks. */
async function hasNotebooks() {
  const stores = (await indexedDB.databases?.()) ?? [];
  return stores.some(({ name }) => name.startsWith("JupyterLite") && name.includes(root.pathname));
}

export async function tellOfRelease(release, tell, isReturning = hasNotebooks) {
  try {
    const known = localStorage.getItem(KEY) ?? ((await isReturning()) ? "1.0.0" : release);
    const seen = () => localStorage.setItem(KEY, release);
    localStorage.setItem(KEY, known);
    if (!isNewer(release, known)) return;
    tell("release", `The course is now at release ${release}. Your work is as you left it.`, {
      "What has changed": () => (seen(), open(new URL("CHANGELOG.html", root))),
      Close: seen,
    });
  } catch {} // a browser that keeps nothing has no returning readers
}
