// Prints KaTeX's MathML for each formula on standard input: a line for it inline, and one for it displayed.
// To make katex.txt again: npm install katex, then node katex.js < corpus.tex > katex.txt
const katex = require('katex');
console.log(`KaTeX ${katex.version}`);
for (const formula of require('fs').readFileSync(0, 'utf8').trimEnd().split('\n')) {
  for (const displayMode of [false, true]) {
    console.log(katex.renderToString(formula, {output: 'mathml', displayMode, strict: false}).replace(/^.*?<semantics>|<annotation.*/gs, ''));
  }
}
