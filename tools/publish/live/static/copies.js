// Python reaches the reader's files through a service worker, which a browser allows only over
// https or from localhost. From a classroom's own http server, Python is given copies instead.
function supplyCopies(session, currentWorker) {
  const { contents } = jupyterapp.serviceManager;
  const sent = new WeakMap(); // for each worker, the date of each file that it has

  async function send(worker, folder) {
    const listing = await contents.get(folder, { content: true });
    for (const { path, type, last_modified } of listing.content) {
      if (type === "directory") await send(worker, path);
      else if (type === "file" && sent.get(worker).get(path) !== last_modified) {
        sent.get(worker).set(path, last_modified);
        const { content } = await contents.get(path, { content: true, format: "base64" });
        const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
        worker.postMessage({ copy: { path, content: bytes } });
      }
    }
  }

  function update() {
    const worker = currentWorker();
    if (session.session?.kernel?.status !== "idle") return;
    if (!sent.has(worker)) sent.set(worker, new Map());
    send(worker, "");
  }

  session.statusChanged.connect(update);
  contents.fileChanged.connect(update);
  addEventListener("focus", update); // files are uploaded in another tab
}
