// SPEC sections 3, 5 and 8: which values are entries, statements and claims, and the names of their parts.
// A shape is a function that says whether a value has it.

import { isUint, pack, unpack } from "./encoding.mjs";
import { check } from "./refusal.mjs";

const uint = isUint;
const str = (value) => typeof value === "string";
const bin = (size) => (value) => Buffer.isBuffer(value) && value.length === size;
const is = (wanted) => (value) => value === wanted;
const either = (...shapes) => (value) => shapes.some((shape) => shape(value));
const list = (shape, most = Infinity) => (value) =>
  Array.isArray(value) && value.length <= most && value.every((item) => shape(item));
const tuple = (...shapes) => (value) =>
  Array.isArray(value) && value.length === shapes.length && shapes.every((shape, i) => shape(value[i]));
const nested = (depth) => (depth === 0 ? either(uint, str) : either(uint, str, list(nested(depth - 1))));

const b32 = bin(32);
const b64 = bin(64);
const plain = nested(4);
const head = tuple(uint, b32);
const move = (value) => plain(value) && pack(value).length <= 256;
const fresh = either(bin(0), b32);
const attempt = tuple(tuple(uint, uint), list(uint, 6), list(tuple(uint, head, b64), 6), list(b32, 6));
const said = (kind, ...rest) => tuple(is(`speedmade ${kind}`), b32, uint, head, ...rest);

const row = tuple(str, str, b32, b32, b32);
const table = tuple(is("speedmade table"), is(1), uint, plain, plain, b32, list(row));
const turn = said("turn", list(tuple(b32, b32), 6), move);
const regroup = tuple(is("speedmade regroup"), b32, head, attempt, list(fresh, 6));
const pulse = said("pulse", tuple(uint, uint), list(uint, 6), list(str, 12));
const statement = either(said("share", b32, b32), turn, said("yes", attempt, fresh), said("resign"), pulse);

const entry = tuple(either(table, turn, regroup), list(b64));
const newerTable = (value) =>
  Array.isArray(value) && value[0] === "speedmade table" && uint(value[1]) && value[1] > 1;
const newerEntry = tuple(newerTable, list(b64));
const cheat = (value) => str(value) && /^C[1-7]$/.test(value);
const claim = tuple(is("speedmade proof"), cheat, list(tuple(statement, b64), 2));

export const isSettings = tuple(list(str), list(uint));
export const isBoard = tuple(str, uint, list(uint), list(tuple(str, uint, list(uint))));

const PARTS = {
  table: ["format", "rules", "board", "settings", "nonce", "rows"],
  regroup: ["game", "head", "attempt", "fresh"],
  share: ["game", "seat", "head", "secret", "commitment"],
  turn: ["game", "seat", "head", "pairs", "move"],
  yes: ["game", "seat", "head", "attempt", "fresh"],
  resign: ["game", "seat", "head"],
  pulse: ["game", "seat", "head"],
};

function named(body) {
  const kind = body[0].replace("speedmade ", "");
  return { kind, body, ...Object.fromEntries(PARTS[kind].map((part, i) => [part, body[i + 1]])) };
}

export const statementOf = (body, signature) => ({ ...named(body), signature });

export function decodeEntry(record) {
  const value = unpack(record);
  check(!newerEntry(value), "newer-format");
  check(entry(value), "encoding");
  const [body, signatures] = value;
  check(!turn(body) || signatures.length > 0, "encoding");
  return { ...named(body), signatures };
}

export function decodeClaim(record) {
  const value = unpack(record);
  check(claim(value), "encoding");
  return { cheat: value[1], statements: value[2].map(([body, signature]) => statementOf(body, signature)) };
}
