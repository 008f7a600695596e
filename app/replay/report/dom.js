// The scripts are joined into one module, in the order of page.py. This one unpacks the run and builds elements.
const byId = (id) => document.getElementById(id);

function unpacked(id, type) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes], { type });
}

const run = await new Response(unpacked("data").stream().pipeThrough(new DecompressionStream("gzip"))).json();
const { frames, rounds } = run;

// Strings among the children become text nodes, so a file's name is never read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function clock(seconds, digits = 2) {
  const time = Math.round(seconds * 10 ** digits) / 10 ** digits;
  return `${Math.floor(time / 60)}:${(time % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}
