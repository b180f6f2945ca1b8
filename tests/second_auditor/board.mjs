// SPEC section 3, with the limits of docs/boards.md: whether a Table's board is legal and in its normal form.

import { isBoard } from "./shapes.mjs";

const NAME = /^[^\0-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]{1,32}$/u;
const COLOUR = /^[-0-9a-z\xc0-\xd6\xd8-\xf6\xf8-\u012f\u0131-\u017f]{1,16}$/u;

export const rises = (numbers) => numbers.every((number, i) => i === 0 || numbers[i - 1] < number);
export const allDiffer = (items) => new Set(items).size === items.length;

function isLegalBay([colour, rejoin, obstacles]) {
  return (
    COLOUR.test(colour) &&
    colour === colour.toLowerCase() &&
    rejoin >= 1 &&
    obstacles.length >= 1 &&
    rises(obstacles) &&
    obstacles.every((point) => point >= Number(rejoin) - 1 && point <= Number(rejoin) + 12)
  );
}

export function isLegalBoard(value) {
  if (!isBoard(value)) return false;
  const [name, finish, boosters, bays] = value;
  const marked = [...boosters, ...bays.flatMap(([, , obstacles]) => obstacles)];
  return (
    NAME.test(name) &&
    finish >= 20 &&
    finish <= 200 &&
    rises(boosters) &&
    4 * boosters.length <= finish &&
    bays.length <= 24 &&
    bays.every(isLegalBay) &&
    bays.every(([, rejoin]) => rejoin < finish) &&
    allDiffer(bays.map(([colour]) => colour)) &&
    allDiffer(marked) &&
    marked.every((point) => point >= 1 && point < finish)
  );
}

/** A legal board as the rules use it: each bay's first point, and the bay of each obstacle. */
export function boardOf([, finish, boosters, bays]) {
  return {
    finish,
    boosters,
    rejoin: new Map(bays.map(([colour, rejoin]) => [`bay:${colour}`, rejoin])),
    bayOf: new Map(bays.flatMap(([colour, , points]) => points.map((point) => [point, `bay:${colour}`]))),
  };
}
