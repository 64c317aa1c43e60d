// The numbers in cells, from and to text.

export const NUMBER_RULE = "a number from −999 to 999 with at most two decimals";

export function readNumber(text) {
  const plain = text.trim().replace(/^[−–]/, "-").replace(",", ".");
  return /^[-+]?(\d{1,3}(\.\d{0,2})?|\.\d{1,2})$/.test(plain) ? Number(plain) : null;
}

export const writeNumber = (value) => String(value).replace("-", "−");
