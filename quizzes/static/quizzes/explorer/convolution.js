// The arithmetic of torch.nn.functional.conv2d, for one square image and with no bias.

export const range = (length) => Array.from({ length }, (_, index) => index);

export const square = (size, valueAt) =>
  range(size).map((row) => range(size).map((column) => valueAt(row, column)));

export function geometry({ inputSize, kernelSize, stride, padding, dilation }) {
  const padded = inputSize + 2 * padding;
  const span = dilation * (kernelSize - 1) + 1;
  const slack = padded - span;
  return {
    padded,
    span,
    outputSize: slack < 0 ? 0 : Math.floor(slack / stride) + 1,
    // Rows and columns at the far edge that no window reaches.
    leftOver: slack % stride,
  };
}

// The products behind one output cell, by input channel, kernel row and kernel column.
// A term's `row` and `column` count in the padded input.
export function terms(input, filter, { stride, padding, dilation }, outputRow, outputColumn) {
  return filter.map((kernel, channel) =>
    square(kernel.length, (i, j) => {
      const [row, column] = [outputRow * stride + i * dilation, outputColumn * stride + j * dilation];
      const value = input[channel][row - padding]?.[column - padding] ?? 0;
      return { row, column, value, weight: kernel[i][j] };
    }),
  );
}

// Values have two decimals at most, so rounding to four removes only binary noise.
export function total(someTerms) {
  const sum = someTerms.flat(2).reduce((sum, { value, weight }) => sum + value * weight, 0);
  return Math.round(sum * 1e4) / 1e4;
}

export function convolve(input, filters, settings) {
  const { outputSize } = geometry(settings);
  return filters.map((filter) =>
    square(outputSize, (row, column) => total(terms(input, filter, settings, row, column))),
  );
}
