// The worker in which a page's Python runs. in_browser/page.py does the work.
import { copyIn, copyOut, loadPyodide } from "./start.mjs";

try {
  const pyodide = await loadPyodide({ indexURL: new URL(".", import.meta.url).href });
  const page = pyodide.pyimport("in_browser.page").Page((json) => postMessage(JSON.parse(json)));
  onmessage = async ({ data: { run, toWidget, file } }) => {
    try {
      if (file) copyIn(pyodide, file);
      if (toWidget) page.pass_to_widget(JSON.stringify(toWidget));
      if (!run) return;
      const reply = JSON.parse(await page.run(JSON.stringify(run)));
      copyOut(pyodide);
      postMessage({ reply });
    } catch (error) {
      console.error(error);
      postMessage({ course: { crashed: true } });
    }
  };
  postMessage({ course: { started: true } });
} catch (error) {
  postMessage({ course: { failure: error.message } });
}
