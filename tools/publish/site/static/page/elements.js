export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export const button = (label, onclick, properties) => element("button", { type: "button", onclick, ...properties }, label);

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

/** A button that asks for files, and gives each to `take`. */
export function chooser(label, take, properties) {
  const input = element("input", { type: "file", hidden: true, ...properties });
  input.onchange = async () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    for (const file of files) await take(file);
  };
  return element("span", {}, button(label, () => input.click()), input);
}
