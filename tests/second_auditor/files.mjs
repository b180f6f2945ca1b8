// SPEC section 8: a file's first line, its records and its tail.

import { check } from "./refusal.mjs";

const FIRST_LINE = /^speedmade (log|proof) ([1-9][0-9]{0,8})\n/;
const MAX_FILE = 2 ** 27;
const MAX_RECORD = 2 ** 18;

/** zlib's CRC-32, which node:zlib lacks before Node 20.15. */
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

function recordsOf(rest) {
  const records = [];
  const ending = (tail) => ({ records, tail });
  while (rest.length > 0) {
    if (rest.length < 8) return ending("cut");
    const length = rest.readUInt32BE(0);
    if (crc32(rest.subarray(0, 4)) !== rest.readUInt32BE(4) || length > MAX_RECORD) return ending("damaged");
    if (rest.length < 8 + length + 4) return ending("cut");
    const record = rest.subarray(8, 8 + length);
    if (crc32(record) !== rest.readUInt32BE(8 + length)) return ending("damaged");
    records.push(record);
    rest = rest.subarray(8 + length + 4);
  }
  return ending("clean");
}

export function parseFile(bytes) {
  const match = FIRST_LINE.exec(bytes.toString("latin1", 0, 32));
  check(match !== null, "not-a-log");
  const [line, kind, version] = match;
  check(version === "1", "newer-format");
  check(bytes.length <= MAX_FILE, "too-large");
  return { kind, ...recordsOf(bytes.subarray(line.length)) };
}
