// Fetches the explorer once a page holds one. Other pages load only this file.

let loading;

async function load() {
  const href = new URL("explorer.css", import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  const styled = new Promise((resolve) => (link.onload = link.onerror = resolve));
  document.head.append(link);
  const [{ ConvolutionExplorer }] = await Promise.all([import("./explorer.js"), styled]);
  customElements.define("convolution-explorer", ConvolutionExplorer);
}

function loadIfUsed() {
  if (document.querySelector("convolution-explorer")) loading ??= load();
}

loadIfUsed();
// A worked solution may bring the page's first one.
document.addEventListener("htmx:afterSwap", loadIfUsed);
