// What the build says of the course and of this page. See in_place.py.
export const course = JSON.parse(document.getElementById("course").text);
export const root = new URL("../../", import.meta.url);

export const pageOf = (lesson) => new URL(`notebooks/${encodeURIComponent(lesson.stem)}.html`, root).href;
