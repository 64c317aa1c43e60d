// The working, written out: the sum behind the chosen cell, and the size of the output.

import { total } from "./convolution.js";
import { html, mathml, setVariables } from "./dom.js";
import { writeNumber } from "./numbers.js";

const factor = (value) => (value < 0 ? `(${writeNumber(value)})` : writeNumber(value));
const product = ({ value, weight }) => `${factor(value)}×${factor(weight)}`;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function nameOfChosen({ chosen: { channel, row, column }, output }) {
  return `Output${output.length > 1 ? ` ${channel}` : ""}, row ${row}, column ${column}`;
}

export function sum(layer) {
  const { terms } = layer;
  const several = terms.length > 1;
  const channels = terms.map((rows, channel) =>
    html(
      "div",
      { class: "cx-channel-sum" },
      several ? html("div", { class: "cx-note" }, `Input ${channel} gives ${writeNumber(total(rows))}`) : [],
      rows.map((row, i) => html("div", {}, row.flatMap((term, j) => [written(term, channel + i + j === 0), " "]))),
    ),
  );
  const parts = several ? `= ${terms.map((rows) => factor(total(rows))).join(" + ")} ` : "";
  const result = html("div", { class: "cx-total" }, `${parts}= `, html("strong", {}, writeNumber(total(terms))));
  const element = html("div", { class: "cx-sum" }, channels, result);
  setVariables(element, { digits: Math.max(...terms.flat(2).map((term) => product(term).length)) });
  return [html("div", { class: "cx-title" }, nameOfChosen(layer), " ", html("span", {}, "input × weight")), element];
}

function written(term, first) {
  const classes = term.value * term.weight ? "cx-term" : "cx-term cx-nothing";
  return html("span", { class: classes }, html("span", {}, first ? "" : "+ "), product(term));
}

export function size({ settings, geometry: { outputSize, leftOver } }) {
  const { inputSize, kernelSize, stride, padding, dilation, inputChannels, outputChannels } = settings;
  const weights = [outputChannels, inputChannels, kernelSize, kernelSize];
  const notes = [`The weights have shape (${weights.join(", ")}): ${weights.reduce((a, b) => a * b)} in all.`];
  if (leftOver) {
    const edge = leftOver === 1 ? "row and column" : `${leftOver} rows and columns`;
    notes.unshift(`Rounded down: no window reaches the last ${edge}${padding ? " of the padded input" : ""}.`);
  }
  // Only the terms in use, since a lesson may not have come to the others yet.
  const room = (n, twoP, d, k) => `${n} ${padding ? `+ ${twoP}` : ""} − ${dilation > 1 ? `${d} ( ${k} − 1 ) − 1` : k}`;
  const steps = [
    formula(room("n", "2 p", "d", "k"), stride > 1 && "s", "+ 1"),
    formula(room(inputSize, `2 · ${padding}`, `${dilation} ·`, kernelSize), stride > 1 && `${stride}`, `+ 1 = ${outputSize}`, "="),
  ];
  return [
    html("div", { class: "cx-title" }, "Output size"),
    html("div", { class: "cx-formula" }, steps),
    html("div", { class: "cx-note" }, notes.join(" ")),
  ];
}

function formula(above, below, after, before = "") {
  const token = (text) => {
    const tag = /\d/.test(text) ? "mn" : /[a-z]/.test(text) ? "mi" : "mo";
    return mathml(tag, "()".includes(text) ? { stretchy: "false" } : {}, text);
  };
  const tokens = (text) => text.split(" ").filter(Boolean).map(token);
  const fraction = () => mathml("mfrac", {}, mathml("mrow", {}, tokens(above)), tokens(below));
  const steps = below ? mathml("mrow", {}, token("⌊"), fraction(), token("⌋")) : tokens(above);
  return mathml("math", { displaystyle: "true" }, tokens(before), steps, tokens(after));
}

export function whyNoOutput({ settings: { padding, dilation }, geometry: { span, padded } }) {
  const kernel = `${dilation > 1 ? "dilated " : ""}kernel spans ${plural(span, "cell")}`;
  const input = `${padding ? "padded " : ""}input has only ${padded}`;
  return `There is no output: the ${kernel}, but the ${input}. Add padding, enlarge the input, or make the kernel or its dilation smaller.`;
}
