// What can be set, by an author's attribute or by the reader.

import { range } from "./convolution.js";
import { INPUTS, KERNELS } from "./presets.js";

const between = (least, most) => range(most - least + 1).map((step) => least + step);

export const SETTINGS = {
  inputPreset: { label: "Input", choices: Object.keys(INPUTS), usual: "vertical-edge" },
  kernelPreset: { label: "Kernel", choices: Object.keys(KERNELS), usual: "vertical-edge" },
  inputSize: { label: "Input size", symbol: "n", choices: between(1, 16), usual: 7 },
  kernelSize: { label: "Kernel size", symbol: "k", choices: between(1, 5), usual: 3 },
  stride: { label: "Stride", symbol: "s", choices: between(1, 4), usual: 1 },
  padding: { label: "Padding", symbol: "p", choices: between(0, 4), usual: 0 },
  dilation: { label: "Dilation", symbol: "d", choices: between(1, 4), usual: 1 },
  inputChannels: { label: "Input channels", choices: between(1, 4), usual: 1 },
  outputChannels: { label: "Output channels", choices: between(1, 4), usual: 1 },
};

export function choiceNamed(name, text) {
  const plain = text.trim().toLowerCase().replace(/[\s_]+/g, "-");
  return SETTINGS[name].choices.find((choice) => String(choice) === plain);
}

// An attribute that cannot be used gives way to the usual value, and to a complaint.
export function readAttributes(element) {
  const [settings, complaints] = [{}, []];
  for (const [name, { choices, usual }] of Object.entries(SETTINGS)) {
    const attribute = name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    const text = element.getAttribute(attribute) ?? String(usual);
    const choice = choiceNamed(name, text);
    settings[name] = choice ?? usual;
    if (choice !== undefined) continue;
    const allowed = Number.isInteger(usual)
      ? `a whole number from ${choices[0]} to ${choices.at(-1)}`
      : `one of ${choices.join(", ")}`;
    complaints.push(`${attribute}="${text}" is not ${allowed}, so ${usual} is used.`);
  }
  return { settings, complaints };
}
