// Makes random seeds. Unlike crypto.randomUUID, this works on a page served over plain HTTP.

export function randomHex(count) {
  const bytes = crypto.getRandomValues(new Uint8Array(count));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
