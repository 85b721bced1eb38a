// node render.js katex|mathjax: reads a JSON list of formulas, and writes those that fail.
function katex() {
  const { renderToString } = require("katex");
  return (formula) => renderToString(formula, { displayMode: true, strict: "error" });
}

// JupyterLab's packages, without the two that would set an error as red text.
function mathjax() {
  const part = (path) => require(`mathjax-full/js/${path}.js`);
  part("handlers/html").RegisterHTMLHandler(part("adaptors/liteAdaptor").liteAdaptor());
  const hiding = ["noerrors", "noundefined"];
  const packages = part("input/tex/AllPackages").AllPackages.filter((p) => !hiding.includes(p));
  const formatError = (_, error) => { throw error; };
  const document = part("mathjax").mathjax.document("", {
    InputJax: new (part("input/tex").TeX)({ packages, formatError }),
    OutputJax: new (part("output/svg").SVG)(),
  });
  return (formula) => document.convert(formula);
}

const render = { katex, mathjax }[process.argv[2]]();
for (const formula of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  try {
    render(formula);
  } catch (error) {
    console.log(`${error.message}: ${formula}`);
  }
}
