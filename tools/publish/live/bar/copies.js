// Python reaches the reader's files through a service worker, which a browser allows only over
// https or from localhost. From a classroom's own http server, the two exchange copies instead.
import { reportingFailure } from "./bar.js";
import { worker } from "./python.js";
import { contents, read, write } from "./storage.js";

const sent = new WeakMap(); // for each worker, the date of each file that it has

async function send(to, folder) {
  const listing = await contents().get(folder, { content: true });
  for (const { path, type, last_modified } of listing.content) {
    if (type === "directory") await send(to, path);
    else if (type === "file" && sent.get(to).get(path) !== last_modified) {
      sent.get(to).set(path, last_modified);
      to.postMessage({ copy: { path, content: new Uint8Array(await (await read(path)).arrayBuffer()) } });
    }
  }
}

function receive({ data, target }) {
  if (!data?.copy) return;
  reportingFailure(async () => {
    const { path, last_modified } = await write(data.copy.path, new Blob([data.copy.content]));
    sent.get(target).set(path, last_modified);
  });
}

export function shareCopies(session) {
  function exchange() {
    const status = session.session?.kernel?.status;
    if (status !== "idle" && status !== "busy") return;
    if (!sent.has(worker)) sent.set(worker, new Map());
    worker.addEventListener("message", receive);
    if (status === "idle") worker.postMessage({ collect: true }); // or a file may be half written
    send(worker, "");
  }
  session.statusChanged.connect(exchange);
  contents().fileChanged.connect((_, { newValue }) => newValue?.type === "file" && setTimeout(exchange));
  addEventListener("focus", exchange); // files may be uploaded in another tab
}
