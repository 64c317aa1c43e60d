// This browser's storage. It may be full or forbidden, and pages must work all the same.

export function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}
