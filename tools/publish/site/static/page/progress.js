// How far the reader has got: in the contents, on the home page and in a review.
import { course, pageOf } from "./facts.js";
import { button, chooser, element } from "./elements.js";
import * as store from "./store.js";

const resultOf = (exercise) => store.get(`exercise/${exercise}/result`) ?? { right: false, wrong: 0 };
const solved = (lesson) => lesson.exercises.filter((exercise) => resultOf(exercise).right);
const isDone = (lesson) =>
  lesson.exercises.length ? solved(lesson).length === lesson.exercises.length : store.get(`${lesson.stem}/read`);

/** The lesson that was last open, or else the first after it that is not done. */
function nextLesson() {
  const at = Math.max(0, course.lessons.findIndex(({ stem }) => stem === store.get("place")?.lesson));
  return [...course.lessons.slice(at), ...course.lessons].find((lesson) => !isDone(lesson));
}

function markContents() {
  const next = nextLesson();
  for (const link of document.querySelectorAll(".sidebar-tree a, .lessons a")) {
    const lesson = course.lessons.find((one) => pageOf(one) === link.href.split("#")[0]);
    if (!lesson) continue;
    const count = solved(lesson).length;
    const marks = [lesson === next && "next", count && `${count} of ${lesson.exercises.length}`];
    const text = isDone(lesson) ? "✓ done" : marks.filter(Boolean).join(", ");
    const mark = link.querySelector(".mark") ?? link.appendChild(element("span", { className: "mark" }));
    mark.textContent = text;
  }
}

function leadOnward(onward) {
  const [place, next] = [store.get("place"), nextLesson()];
  if (!place && !course.lessons.some((lesson) => solved(lesson).length)) return;
  const [link, words] = onward.children;
  const lesson = next ?? course.lessons[0];
  link.textContent = next ? "Go on" : "Start again";
  link.href = pageOf(lesson) + (next && place?.lesson === lesson.stem && place.at ? `#${place.at}` : "");
  words.textContent = next?.title ?? "You have done every exercise.";
}

/** The lessons with the most exercises that are still wrong come first. */
function suggest(box) {
  const slips = course.lessons
    .map((lesson) => ({ lesson, wrong: lesson.exercises.filter((one) => resultOf(one).wrong) }))
    .map((slip) => ({ ...slip, open: slip.wrong.filter((one) => !resultOf(one).right).length }))
    .filter(({ wrong }) => wrong.length)
    .sort((a, b) => b.open - a.open || b.wrong.length - a.wrong.length);
  const items = slips.map(({ lesson, wrong }) => {
    const links = wrong.flatMap((one) => [
      ", ",
      element("a", { href: `${pageOf(lesson)}#exercise-${one}` }, one),
      resultOf(one).right ? " took more than one try" : " is not right yet",
    ]);
    return element("li", {}, element("a", { href: pageOf(lesson) }, lesson.title), element("br"), ...links.slice(1));
  });
  box.hidden = !items.length;
  box.replaceChildren(element("b", {}, "Worth another look"), element("ul", {}, ...items));
}

export function showProgress() {
  if (course.lessons.some(({ stem }) => stem === course.page)) {
    store.set(`${course.page}/read`, true);
    if (store.get("place")?.lesson !== course.page) store.set("place", { lesson: course.page });
  }
  const onward = document.querySelector(".onward");
  const reviews = [...document.querySelectorAll("article :is(h1, h2)")].filter(
    (heading) => course.page && /\breview\b/i.test(heading.textContent),
  );
  const box = element("div", { className: "suggestions" });
  (onward ?? reviews[0])?.after(box);
  document.querySelector("#carry")?.append(
    button("Download my progress", store.downloadProgress),
    chooser("Load my progress", store.loadProgress, { accept: ".json" }),
  );
  const refresh = () => (markContents(), suggest(box), onward && leadOnward(onward));
  store.onAnyChange(refresh);
  refresh();
}
