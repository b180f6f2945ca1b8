// docs/rules.md: R1 to R8, and the house rules. A race is never changed; each function gives a new one.
// Seats are rows of the Table. `order` is null before the draw, and `roller` is undefined after the end.

export function startRace(board, seats, [houseRules = [], headStarts = []]) {
  const racing = [...Array(seats).keys()];
  const cones = racing.map((seat) => Array(3).fill(headStarts[seat] || "home"));
  return { board, houseRules, cones, racing, order: null, roller: 0, places: [] };
}

export const isOver = (race) => race.racing.length === 0;

export function drawn(race, order) {
  return { ...race, order, roller: order.find((seat) => race.racing.includes(seat)) };
}

/** R3: the racing seat that is up after the roller. */
function nextUp({ order, racing, roller }) {
  if (order === null) return racing[0];
  const after = order.indexOf(roller) + 1;
  return [...order.slice(after), ...order.slice(0, after)].find((seat) => racing.includes(seat));
}

/** R8: only `racing` go on, after others have finished or left. */
function narrowed(race, racing, places) {
  if (racing.length === 1 || places.length === 3) {
    return { ...race, racing: [], roller: undefined, places: [...places, ...racing].slice(0, 3) };
  }
  const rest = { ...race, racing, places };
  return racing.includes(race.roller) ? rest : { ...rest, roller: nextUp(rest) };
}

export function without(race, leavers) {
  const cones = race.cones.map((own, seat) => (leavers.includes(seat) ? [] : own));
  return narrowed({ ...race, cones }, race.racing.filter((seat) => !leavers.includes(seat)), race.places);
}

/** Moves the roller's cone on `place` by `pips`. Null if the rules forbid it. */
function step({ board, houseRules, roller }, cones, place, pips) {
  const own = cones[roller];
  if (place === "parked" || !own.includes(place)) return null;
  const first = place === "home" ? 1 : (board.rejoin.get(place) ?? place + 1);
  const ahead = own.filter((other) => typeof other === "number" && other >= first);
  const reach = Math.min(first + pips - 1, ...(houseRules.includes("stop-short") ? ahead : []));
  const stop = Math.min(reach, board.finish);
  const isCounted = (point) => typeof point === "number" && point >= first && point <= stop;
  const parks = stop === board.finish;
  if (own.some((other) => isCounted(other) && other !== stop)) return null; // R4
  if (parks && own.includes("home")) return null; // R4

  const makeRoom = (rival) => (isCounted(rival) && board.bayOf.get(rival)) || rival; // R6
  const moved = [...own];
  moved[own.indexOf(place)] = parks ? "parked" : stop;
  return {
    cones: cones.map((theirs, seat) => (seat === roller ? moved : theirs.map(makeRoom))),
    spare: reach - stop, // R7
    boosted: board.boosters.includes(stop),
  };
}

/** The race after the roller makes `move` with `die`. Null if the move is not legal. */
export function played(race, die, move) {
  if (!Array.isArray(move) || move.length === 0) return null;
  const takers = move.slice(1);
  const isOnePoint = takers.length <= 1 && takers.every((place) => typeof place === "number");
  if (race.houseRules.includes("one-spare") && !isOnePoint) return null;
  let last = { cones: race.cones, spare: die };
  for (const place of move) {
    last = last.spare > 0 ? step(race, last.cones, place, last.spare) : null;
    if (last === null) return null;
  }
  const after = { ...race, cones: last.cones };
  if (last.cones[race.roller].every((place) => place === "parked")) {
    return narrowed(after, race.racing.filter((seat) => seat !== race.roller), [...race.places, race.roller]);
  }
  return die === 6 || last.boosted ? after : { ...after, roller: nextUp(after) }; // R2
}
