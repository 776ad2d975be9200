// Makes a page live. course.js loads this, unless the page is read from a disk.
import { course } from "./facts.js";
import { Lesson } from "./lesson.js";
import { tell } from "./notices.js";
import { showProgress } from "./progress.js";
import { tellOfRelease } from "./release.js";

if (course.cells.length) new Lesson();
showProgress();
document.documentElement.classList.add("live");
tellOfRelease(course.release, tell);
