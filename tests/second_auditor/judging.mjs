// SPEC sections 5 and 6: judging one entry. A log is the state after its last entry, with a link to its
// `parent`, so the branches of a proof share their past. `holds` are the statements of that last entry.

import { allDiffer, boardOf, isLegalBoard, rises } from "./board.mjs";
import { commitmentOf, dieOf, drawOf, hash, isSigned, isSound } from "./crypto.mjs";
import { same, toUint } from "./encoding.mjs";
import { check } from "./refusal.mjs";
import { drawn, isOver, played, startRace, without } from "./rules.mjs";
import { isNormal, versionOf } from "./settings.mjs";
import { statementOf } from "./shapes.mjs";

const NAME = /^[^\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]{1,40}$/u;
const COLOURS = ["red", "blue", "green", "yellow", "purple", "white"];
const MAX_ENTRIES = 40_000;
const MAX_REGROUPS = 256;

/** Whether one attempt's number is above another's. */
export const isAbove = (a, b) => a[0] > b[0] || (a[0] === b[0] && a[1] > b[1]);

/** The head that an entry makes. */
export function headOf({ kind, head, body }) {
  return [kind === "table" ? 0 : toUint(BigInt(head[0]) + 1n), hash(body)];
}

export function contains(log, [number, digest]) {
  while (log.head[0] > number) log = log.parent;
  return log.head[0] === number && log.head[1].equals(digest);
}

export function verify(table, { game, seat, body, signature }) {
  check(game.equals(table.game), "wrong-game");
  check(seat < table.keys.length, "wrong-signers");
  check(isSigned(table.keys[seat], body, signature), "bad-signature");
}

/** Whether `secret` opens the open commitment of a racing seat. */
export function opens({ table, open }, seat, secret) {
  return commitmentOf(table.nonce, table.keys[seat], secret).equals(open.get(seat));
}

/** What a Turn with one pair for each racing seat brings about. Its `race` is null if the move is illegal. */
export function outcomeOf({ table, race, carried }, { pairs, move }) {
  const revealed = race.racing.map((seat, i) => [seat, pairs[i][0]]);
  const secrets = [...revealed, ...carried].sort(([a], [b]) => a - b).map(([, secret]) => secret);
  if (race.order === null) {
    return { race: same(move, []) ? drawn(race, drawOf(table.game, secrets, table.keys.length)) : null };
  }
  const die = dieOf(table.game, secrets);
  return { race: played(race, die, move), die };
}

export function judgeFirst(entry) {
  check(entry.kind === "table", "no-table");
  const { rules, board, settings, nonce, rows, body, signatures } = entry;
  const [names, colours, keys, links, commitments] = [0, 1, 2, 3, 4].map((i) => rows.map((row) => row[i]));
  const hex = (bytes) => bytes.toString("hex");

  check(rows.length >= 2 && rows.length <= 6 && names.every((name) => NAME.test(name)), "bad-seats");
  check(allDiffer(names) && allDiffer(colours), "bad-seats");
  check(keys.every(isSound) && allDiffer(keys.map(hex)) && allDiffer(links.map(hex)), "bad-key");
  check(rules <= 2, "newer-rules");
  check(isLegalBoard(board) && isNormal(settings, board, rows.length), "bad-board");
  check(rules === versionOf(settings, board), "bad-board");
  check(colours.every((colour) => COLOURS.includes(colour)), "bad-seats");
  check(signatures.length === rows.length, "wrong-signers");
  check(keys.every((key, seat) => isSigned(key, body, signatures[seat])), "bad-signature");

  const race = startRace(boardOf(board), rows.length, settings);
  return {
    table: { game: hash(body), nonce, names, keys },
    parent: null,
    head: headOf(entry),
    holds: [],
    race,
    open: new Map(commitments.entries()),
    carried: [],
    voters: race.racing,
    last: [0, 0],
    regroups: 0,
  };
}

function judgeTurn(log, entry) {
  const { game, head, seat: roller, pairs, body, signatures } = entry;
  const { racing } = log.race;
  const turn = statementOf(body, signatures[0]);
  verify(log.table, turn);
  check(roller === log.race.roller, "out-of-turn", roller);
  check(pairs.length === racing.length && signatures.length === 1 + racing.length, "wrong-signers");
  const shares = racing.map((seat, i) => {
    const share = statementOf(["speedmade share", game, seat, head, ...pairs[i]], signatures[1 + i]);
    verify(log.table, share);
    check(opens(log, seat, share.secret), "false-reveal", seat);
    return share;
  });
  const { race, die } = outcomeOf(log, turn);
  check(race !== null, "illegal-move", roller);

  const open = new Map(shares.map((share) => [share.seat, share.commitment]));
  return { holds: [turn, ...shares], die, race, open, carried: [], voters: race.racing };
}

function judgeRegroup(log, { game, head, attempt, fresh, signatures }) {
  const [number, stay, relied, secrets] = attempt;
  const [count, opener] = number;
  const { racing, roller } = log.race;
  const go = racing.filter((seat) => !stay.includes(seat));
  const stands = go.length === 0 || secrets.length > 0;
  const resigned = relied.map(([seat]) => seat);

  check(count !== 0 && isAbove(number, log.last), "stale-attempt");
  check(stay.every((seat) => racing.includes(seat)) && rises(stay) && stay.includes(opener), "bad-stayers");
  check(resigned.every((seat) => go.includes(seat)) && rises(resigned), "bad-resign");
  const resigns = relied.map(([seat, itsHead, signature]) => {
    const resign = statementOf(["speedmade resign", game, seat, itsHead], signature);
    check(contains(log, itsHead), "bad-resign");
    verify(log.table, resign);
    return resign;
  });
  check(resigns.length === go.length || 2 * stay.length > log.voters.length - resigns.length, "no-majority");
  if (secrets.length > 0) {
    check(stay.includes(roller) && secrets.length === go.length, "bad-secrets");
    check(go.every((seat, i) => opens(log, seat, secrets[i])), "bad-secrets");
  }
  check(fresh.length === stay.length && signatures.length === stay.length, "wrong-signers");
  const yeses = stay.map((seat, i) => {
    const yes = statementOf(["speedmade yes", game, seat, head, attempt, fresh[i]], signatures[i]);
    verify(log.table, yes);
    check((fresh[i].length === 0) === stands, "bad-commitment");
    return yes;
  });
  check(log.regroups < MAX_REGROUPS, "too-large");

  return {
    holds: [...yeses, ...resigns],
    die: undefined,
    race: without(log.race, go),
    open: new Map(stay.map((seat, i) => [seat, stands ? log.open.get(seat) : fresh[i]])),
    carried: stands ? [...log.carried, ...secrets.map((secret, i) => [go[i], secret])] : [],
    voters: log.voters.filter((seat) => !resigned.includes(seat)),
    last: number,
    regroups: log.regroups + 1,
  };
}

export function judgeNext(log, entry) {
  check(entry.kind !== "table", "wrong-parent");
  check(entry.game.equals(log.table.game), "wrong-game");
  check(same(entry.head, log.head), "wrong-parent");
  check(!isOver(log.race), "after-the-end");
  check(log.head[0] + 1 < MAX_ENTRIES, "too-large");
  const changes = entry.kind === "turn" ? judgeTurn(log, entry) : judgeRegroup(log, entry);
  return { ...log, ...changes, parent: log, head: headOf(entry) };
}
