// SPEC section 1: the four MessagePack types, in their shortest form only.
// A uint is a Number where that is exact and a BigInt above, so `===` and `<` work on any two.
// A str is a string, a bin a Buffer, and an array an Array.

import { isUtf8 } from "node:buffer";
import { check } from "./refusal.mjs";

const MAX_LENGTH = 256;
const MAX_DEPTH = 256; // Far deeper than any shape, so it only spares the stack.

// For each type: the first byte of its short form and how many sizes that has, then its longer forms.
const FORMS = {
  uint: { short: 0x00, sizes: 128, long: [[0xcc, 1], [0xcd, 2], [0xce, 4], [0xcf, 8]] },
  str: { short: 0xa0, sizes: 32, long: [[0xd9, 1], [0xda, 2]] },
  bin: { short: 0x00, sizes: 0, long: [[0xc4, 1], [0xc5, 2]] },
  array: { short: 0x90, sizes: 16, long: [[0xdc, 2]] },
};

export const isUint = (value) => typeof value === "number" || typeof value === "bigint";
export const toUint = (big) => (big <= Number.MAX_SAFE_INTEGER ? Number(big) : big);

function packHeader(type, size) {
  const { short, sizes, long } = FORMS[type];
  if (size < sizes) return Buffer.of(short + size);
  const [first, width] = long.find(([, width]) => size < 256 ** width);
  const digits = size.toString(16).padStart(2 * width, "0");
  return Buffer.concat([Buffer.of(first), Buffer.from(digits, "hex")]);
}

export function pack(value) {
  if (isUint(value)) return packHeader("uint", value);
  if (Array.isArray(value)) return Buffer.concat([packHeader("array", value.length), ...value.map(pack)]);
  const bytes = Buffer.from(value);
  return Buffer.concat([packHeader(typeof value === "string" ? "str" : "bin", bytes.length), bytes]);
}

export const same = (a, b) => pack(a).equals(pack(b));

class Reader {
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  take(count) {
    check(this.at + count <= this.bytes.length, "encoding");
    this.at += count;
    return this.bytes.subarray(this.at - count, this.at);
  }

  /** The next value's type, and its size: the number itself, or how many bytes or items follow. */
  header() {
    const [first] = this.take(1);
    for (const [type, { short, sizes, long }] of Object.entries(FORMS)) {
      if (first >= short && first < short + sizes) return { type, size: first - short };
      const width = long.find(([byte]) => byte === first)?.[1];
      if (width === undefined) continue;
      const size = toUint(BigInt(`0x${this.take(width).toString("hex")}`));
      check(packHeader(type, size)[0] === first, "encoding");
      check(type === "uint" || size <= MAX_LENGTH, "encoding");
      return { type, size };
    }
    return check(false, "encoding");
  }

  value(depth = 0) {
    check(depth < MAX_DEPTH, "encoding");
    const { type, size } = this.header();
    if (type === "uint") return size;
    if (type === "array") return Array.from({ length: size }, () => this.value(depth + 1));
    const bytes = this.take(size);
    if (type === "bin") return bytes;
    check(isUtf8(bytes), "encoding");
    return bytes.toString("utf8");
  }
}

export function unpack(bytes) {
  const reader = new Reader(bytes);
  const value = reader.value();
  check(reader.at === bytes.length, "encoding");
  return value;
}
