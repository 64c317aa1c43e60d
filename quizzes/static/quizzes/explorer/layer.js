// An explorer's state: its settings, the reader's edits and the chosen output cell. It draws nothing.

import { convolve, geometry, range, square, terms } from "./convolution.js";
import { INPUTS, KERNELS, presetFor } from "./presets.js";

export class Layer {
  // Edits lie over the presets, by index, so that they outlast a change of size or channels.
  edits = { inputPreset: new Map(), kernelPreset: new Map() };
  chosen = { channel: 0, row: 0, column: 0 };

  constructor(settings) {
    this.settings = { ...settings };
    this.compute();
  }

  set(name, value) {
    this.settings[name] = value;
    this.edits[name]?.clear();
    this.compute();
  }

  editInput(channel, row, column, value) {
    this.edits.inputPreset.set(String([channel, row, column]), value);
    this.compute();
  }

  // In the filter that makes the chosen cell.
  editKernel(channel, row, column, value) {
    this.edits.kernelPreset.set(String([this.chosen.channel, channel, row, column]), value);
    this.compute();
  }

  get filter() {
    return this.filters[this.chosen.channel];
  }

  get terms() {
    return terms(this.input, this.filter, this.settings, this.chosen.row, this.chosen.column);
  }

  get cellCount() {
    return this.settings.outputChannels * this.geometry.outputSize ** 2;
  }

  // The chosen cell's place in reading order, channel after channel. It wraps around.
  get position() {
    const { channel, row, column } = this.chosen;
    return (channel * this.geometry.outputSize + row) * this.geometry.outputSize + column;
  }

  set position(position) {
    const [size, at] = [this.geometry.outputSize, (position + this.cellCount) % this.cellCount];
    this.chosen = { channel: Math.floor(at / size ** 2), row: Math.floor(at / size) % size, column: at % size };
  }

  compute() {
    const { inputSize, kernelSize, inputChannels, outputChannels } = this.settings;
    this.input = range(inputChannels).map((channel) => this.plane("inputPreset", INPUTS, inputSize, [channel]));
    this.filters = range(outputChannels).map((filter) =>
      range(inputChannels).map((channel) => this.plane("kernelPreset", KERNELS, kernelSize, [filter, channel])),
    );
    this.geometry = geometry(this.settings);
    this.output = convolve(this.input, this.filters, this.settings);
    const last = Math.max(this.geometry.outputSize - 1, 0);
    this.chosen = {
      channel: Math.min(this.chosen.channel, outputChannels - 1),
      row: Math.min(this.chosen.row, last),
      column: Math.min(this.chosen.column, last),
    };
  }

  plane(setting, presets, size, index) {
    const preset = presetFor(presets, this.settings[setting], index[0]);
    const edits = this.edits[setting];
    return square(size, (row, column) => edits.get(String([...index, row, column])) ?? preset(row, column, size, index));
  }
}
