// The planes of a layer side by side: each input channel with its kernel, then the output channels.

import { range } from "./convolution.js";
import { html, setVariables } from "./dom.js";
import { NUMBER_RULE, readNumber } from "./numbers.js";
import { EditablePlane, OutputPlane } from "./plane.js";

const largest = (tensor) => Math.max(...tensor.flat(3).map(Math.abs));
const numbered = (title, index, count) => (count > 1 ? `${title} ${index}` : title);

export class Stage {
  // It changes `layer` as the reader acts, then calls back. Other settings need another stage.
  constructor(layer, { onEdit, onChoose }) {
    this.layer = layer;
    const { inputSize, kernelSize, padding, inputChannels, outputChannels } = layer.settings;
    const { padded, outputSize } = layer.geometry;
    const editable = (size, padding, edit) =>
      new EditablePlane({
        size,
        padding,
        onType(text, row, column) {
          if (readNumber(text) !== null) edit(row, column, readNumber(text));
          onEdit("");
        },
        onLeave(text) {
          const unusable = readNumber(text) === null && text.trim();
          onEdit(unusable ? `“${text.slice(0, 20)}” is not ${NUMBER_RULE}, so the cell keeps its last number.` : "");
        },
      });
    this.inputs = range(inputChannels).map((c) => editable(inputSize, padding, (...edit) => layer.editInput(c, ...edit)));
    this.kernels = range(inputChannels).map((c) => editable(kernelSize, 0, (...edit) => layer.editKernel(c, ...edit)));
    this.outputs = range(outputSize ? outputChannels : 0).map(
      (channel) => new OutputPlane({ size: outputSize, onChoose: (row, column) => onChoose({ channel, row, column }) }),
    );

    const pairs = this.inputs.map((input, c) => html("div", { class: "cx-pair" }, input.element, this.kernels[c].element));
    this.element = html(
      "div",
      { class: "cx-stage" },
      html("div", { class: "cx-sources" }, pairs),
      html("div", { class: "cx-outputs" }, this.outputs.map((plane) => plane.element)),
    );
    this.element.classList.toggle("cx-dilated", layer.settings.dilation > 1);
    setVariables(this.element, { "source-columns": padded + kernelSize, "output-columns": outputSize });
  }

  // While `playing`, the output fills in behind the window.
  paint(playing) {
    const { input, filter, filters, output, chosen, geometry, position } = this.layer;
    const [inputScale, kernelScale, outputScale] = [input, filters, output].map(largest);
    const owner = filters.length > 1 ? `of filter ${chosen.channel}` : undefined;
    input.forEach((values, c) => {
      this.inputs[c].paint(numbered("Input", c, input.length), values, inputScale);
      this.kernels[c].paint(numbered("Kernel", c, input.length), filter[c], kernelScale, owner);
    });
    this.outputs.forEach((plane, o) => {
      plane.paint(numbered("Output", o, output.length), output[o], outputScale);
      const reached = playing ? position + 1 - o * geometry.outputSize ** 2 : Infinity;
      plane.choose(o === chosen.channel ? chosen : null, reached);
    });
    if (!geometry.outputSize) return;
    this.layer.terms.forEach((terms, c) => {
      this.inputs[c].light(terms.flat());
      this.inputs[c].frame(terms[0][0].row, terms[0][0].column, geometry.span);
    });
  }
}
