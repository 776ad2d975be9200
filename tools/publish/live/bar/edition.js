// A reader's saved notebook hides the site's, so it records which edition it began as.
import { offer, tell } from "./bar.js";
import { contents } from "./storage.js";
import { sourcesOf } from "./work.js";

const KEY = "course_edition";

/** A short hash of its text. Over plain http, a browser offers no hash of its own. */
function editionOf(notebook) {
  const letters = [...JSON.stringify(sourcesOf(notebook))];
  return letters.reduce((hash, letter) => (Math.imul(hash, 31) + letter.codePointAt(0)) >>> 0, 0);
}

export async function watchEdition(work) {
  const { model, path } = work.context;
  const mine = model.getMetadata(KEY) ?? editionOf(model.toJSON());
  const address = `../files/${path.split("/").map(encodeURIComponent).join("/")}`;
  const published = await fetch(address, { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => null);
  if (!published?.cells) return; // the notebook is the reader's own

  const startAfresh = (why) => work.replaceBy(() => contents().delete(path), why);
  const adopt = () => model.setMetadata(KEY, editionOf(published));
  offer("afresh", () => startAfresh("before starting afresh"));
  if (mine === editionOf(published)) return adopt();
  const news = model.getMetadata(KEY) ? "has been corrected" : "may have been corrected";
  tell("edition", `This notebook ${news} since you began it.`, {
    "Get the new one, and keep a copy of mine": () => startAfresh("before the lesson was corrected"),
    "Go on with mine": adopt,
  });
}
