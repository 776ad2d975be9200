// One Python for a whole page, in a worker that starts when it is first asked to run something.
// in_browser/page.py is the other end. A worker cannot be interrupted, so stopping ends it.
import { Model } from "../anywidget.js";

const FOLDER = new URL("../../live/python/", import.meta.url);
const NOT_LOADED = "Python could not be downloaded. Check the connection, and try again.";
const CRASHED = "Python has crashed, perhaps for want of memory. Your work is kept. Try again to start a new one.";
const STOPPED = "Stopped. Your work is kept, and Python starts again when you next need it.";

/** Its events are "change", of `doing`, and "ended", after which its widgets are gone. */
export class Python extends EventTarget {
  models = new Map();
  #worker;
  #news = {}; // from start.mjs and worker.mjs
  #jobs = []; // the first is running
  #files = new Map();

  /**
   * `request` is called when its turn comes, and gives { cells, at, answer }. `show` is given each
   * output with its cell's id. Resolves to Jupyter's reply, or to { status: "ended", why }.
   */
  run(request, show) {
    return new Promise((finish) => {
      this.#jobs.push({ request, show, finish, files: [] });
      this.#worker ??= this.#start();
      this.#next();
    });
  }

  /** A file in Python's folder, for as long as the page is open. */
  give(path, content) {
    this.#files.set(path, content);
    if (this.#news.started) this.#worker.postMessage({ file: { path, content } });
  }

  stop() {
    this.#end(STOPPED);
  }

  get doing() {
    const { started, warm, downloaded = 0, fetching } = this.#news;
    if (!this.#jobs.length) return null;
    if (fetching) return { text: `Downloading ${fetching}…` };
    if (warm) return { text: "Running…" };
    const stage = started || downloaded === 1 ? "Starting" : "Downloading";
    return { text: `${stage} Python. Read on meanwhile.`, fraction: started ? 0.8 : 0.05 + 0.6 * downloaded };
  }

  #start() {
    const worker = new Worker(new URL("worker.mjs", FOLDER), { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(data);
    worker.onerror = () => worker === this.#worker && this.#end(this.#news.started ? CRASHED : NOT_LOADED);
    return worker;
  }

  #next() {
    const [job] = this.#jobs;
    if (job && this.#news.started && !job.sent) {
      job.sent = true;
      this.#worker.postMessage({ run: job.request() });
    }
    this.dispatchEvent(new Event("change"));
  }

  #receive({ course: news, comm, comm_id, data, cell, output, copy, reply }) {
    if (news?.failure || news?.crashed) return this.#end(news.failure ? NOT_LOADED : CRASHED);
    if (comm) return this.#hear(comm, comm_id, data);
    if (output) return this.#jobs[0]?.show(cell, output);
    if (copy) {
      this.#files.set(copy.path, copy.content);
      return this.#jobs[0]?.files.push(copy);
    }
    Object.assign(this.#news, news, reply && { warm: true });
    if (news?.started) this.#files.forEach((content, path) => this.give(path, content));
    if (reply) {
      const { finish, files } = this.#jobs.shift();
      finish({ ...reply, files });
    }
    this.#next();
  }

  #hear(kind, comm_id, data) {
    const worker = this.#worker;
    if (kind === "comm_open") {
      this.models.set(comm_id, new Model((data) => worker.postMessage({ toWidget: { comm_id, data } })));
    }
    this.models.get(comm_id)?.receive({ method: kind === "comm_open" && "update", ...data });
  }

  #end(why) {
    this.#worker?.terminate();
    [this.#worker, this.#news] = [undefined, {}];
    this.models.clear();
    for (const { finish } of this.#jobs.splice(0)) finish({ status: "ended", why, files: [] });
    this.dispatchEvent(new Event("ended"));
    this.dispatchEvent(new Event("change"));
  }
}
