// Ready-made inputs and kernels: each gives the value at a row and column of a square of `size`.

const middle = (size) => Math.floor(size / 2);
const fromMiddle = (row, column, size) => Math.abs(row - middle(size)) + Math.abs(column - middle(size));
const side = (index, size) => Math.sign(2 * index + 1 - size);

// The same on every visit, so that a lesson can quote the numbers.
function noise(choices, ...place) {
  const mix = (hash, part) => Math.imul(hash ^ (hash >>> 15) ^ part, 0x2c1b3c6d) + 0x9e3779b9;
  return (place.reduce(mix, 1) >>> 16) % choices;
}

export const INPUTS = {
  "vertical-edge": (row, column, size) => Number(column >= middle(size)),
  "horizontal-edge": (row, column, size) => Number(row >= middle(size)),
  stripe: (row, column, size) => Number(column === middle(size)),
  diagonal: (row, column) => Number(row === column),
  checker: (row, column) => (row + column) % 2,
  dot: (row, column, size) => Number(fromMiddle(row, column, size) === 0),
  ramp: (row, column) => column,
  random: (row, column, size, plane) => noise(10, ...plane, row, column),
};

export const KERNELS = {
  ones: () => 1,
  identity: INPUTS.dot,
  "vertical-edge": (row, column, size) => side(column, size),
  "horizontal-edge": (row, column, size) => side(row, size),
  sharpen(row, column, size) {
    // The weights add up to 1, also in a kernel too small to have all four neighbours.
    const centre = 1 + 2 * Math.min(size - 1, 2);
    return [centre, -1][fromMiddle(row, column, size)] ?? 0;
  },
  random: (row, column, size, plane) => noise(5, ...plane, row, column) - 2,
};

// Further channels and filters take the presets that follow, so that they can be told apart.
export function presetFor(presets, name, index) {
  if (name === "random") return presets.random;
  const names = Object.keys(presets).filter((other) => other !== "random");
  return presets[names[(names.indexOf(name) + index) % names.length]];
}
