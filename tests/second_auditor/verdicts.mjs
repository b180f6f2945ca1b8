// SPEC section 9: the verdict on a log, on a proof, on two logs of one game, and on a log beside proofs.
// A finding has the `logs` that end with each entry that holds, its `fault` if any, and the `culprits`.

import { isCheat } from "./cheats.mjs";
import { same, toUint } from "./encoding.mjs";
import { parseFile } from "./files.mjs";
import { headOf, isAbove, judgeFirst, judgeNext, verify } from "./judging.mjs";
import { check, refusalOf } from "./refusal.mjs";
import { isOver } from "./rules.mjs";
import { decodeClaim, decodeEntry } from "./shapes.mjs";

const MAX_TAKEN = 80_000;
const MAX_REGROUPS_TAKEN = 512;
const CHEATS_OF_TWO = ["C1", "C2", "C3", "C6", "C7"];

const keyOf = ([number, digest]) => `${number} ${digest.toString("hex")}`;
const heldBy = (logs) => logs.flatMap((log) => log.holds);

function logFinder(logs) {
  const byHead = new Map(logs.map((log) => [keyOf(log.head), log]));
  return ({ head }) => {
    check(byHead.has(keyOf(head)), "cannot-judge");
    return byHead.get(keyOf(head));
  };
}

/** Each Resign that a log relies on although its signer said Yes afterwards. */
function brokenResigns(logs) {
  const logOf = logFinder(logs);
  const yeses = heldBy(logs).filter(({ kind }) => kind === "yes");
  return logs.flatMap((log) =>
    log.holds
      .filter((held) => held.kind === "resign" && yeses.some((yes) => isCheat("C6", [yes, held], logOf)))
      .map(({ seat }) => ({ entry: log.head[0], reason: "C6", culprit: seat })),
  );
}

function examineLog({ records, tail }) {
  const logs = [];
  const refusal = refusalOf(() => {
    for (const record of records) {
      const entry = decodeEntry(record);
      logs.push(logs.length === 0 ? judgeFirst(entry) : judgeNext(logs.at(-1), entry));
    }
    const over = logs.length > 0 && isOver(logs.at(-1).race);
    check(tail === "clean" || (tail === "cut" && !over), "damaged");
    check(logs.length > 0, "no-table");
  });
  const faults = brokenResigns(logs);
  if (refusal) faults.push({ entry: logs.length, reason: refusal.reason, culprit: refusal.culprit });
  const culprits = faults.map(({ culprit }) => culprit).filter((seat) => seat !== null);
  return { kind: "log", logs, fault: faults[0], culprits };
}

const outranks = (a, b) => isAbove(a.last, b.last) || (same(a.last, b.last) && a.head[0] > b.head[0]);

/** Step 4 for a proof: adds an entry to those `taken`. The `tips` are those with no child. */
function take(entry, { taken, tips, regroups }) {
  const key = keyOf(headOf(entry));
  if (taken.has(key)) return;
  check(entry.kind !== "table" && taken.has(keyOf(entry.head)), "wrong-parent");
  const parent = taken.get(keyOf(entry.head));
  const log = judgeNext(parent, entry);
  const isBest = () => [...tips].every((tip) => outranks(log, tip));
  check(taken.size < MAX_TAKEN, "too-large");
  check(entry.kind !== "regroup" || regroups.size < MAX_REGROUPS_TAKEN, "too-large");
  check(tips.has(parent) || tips.size < 32 || (tips.size < 64 && isBest()), "too-large");
  taken.set(key, log);
  tips.delete(parent);
  tips.add(log);
  if (entry.kind === "regroup") regroups.add(log);
}

function examineProof({ records, tail }) {
  let at = records.length;
  let finding;
  const refusal = refusalOf(() => {
    check(tail === "clean", "damaged");
    at = 0;
    check(records.length >= 2, "no-table");
    const root = judgeFirst(decodeEntry(records[0]));
    const tree = { taken: new Map([[keyOf(root.head), root]]), tips: new Set([root]), regroups: new Set() };
    for (at = 1; at < records.length - 1; at++) take(decodeEntry(records[at]), tree);

    const { cheat, statements } = decodeClaim(records[at]);
    for (const statement of statements) verify(root.table, statement);
    check(isCheat(cheat, statements, logFinder([...tree.taken.values()])), "no-cheat");
    const [{ seat, head }] = statements;
    const entry = toUint(BigInt(head[0]) + 1n);
    finding = { logs: [root], fault: { entry, reason: cheat }, culprits: [seat], statements };
  });
  return finding ?? refused(at, refusal);
}

const refused = (entry, { reason }) => ({ logs: [], fault: { entry, reason }, culprits: [] });

function examine(bytes) {
  let file;
  const refusal = refusalOf(() => (file = parseFile(bytes)));
  if (refusal) return refused(null, refusal);
  return file.kind === "log" ? examineLog(file) : examineProof(file);
}

/** Tries every pair of statements: slow on long logs, but plainly what the spec says. */
function cheatsAmong(logs) {
  const logOf = logFinder(logs);
  const statements = heldBy(logs);
  const found = [];
  for (const a of statements) {
    for (const b of statements.filter(({ seat }) => seat === a.seat)) {
      const cheat = CHEATS_OF_TWO.find((name) => isCheat(name, [a, b], logOf));
      if (cheat) found.push({ cheat, seat: a.seat });
    }
  }
  return found;
}

function compared(findings) {
  const pair = findings.filter(({ kind }) => kind === "log");
  if (pair.length > 2) throw new Error("this auditor compares two logs at most");
  if (pair.length < 2) return findings;
  const [ours, theirs] = pair.map(({ logs }) => logs);
  const entry = ours.findIndex((log, i) => i < theirs.length && !same(log.head, theirs[i].head));
  if (entry <= 0) return findings; // One is the beginning of the other, or they are of two games.
  const found = cheatsAmong([...ours, ...theirs.slice(entry)]);
  if (found.length === 0) return findings;
  return findings.map((finding) => (pair.includes(finding) ? convicted(finding, entry, found) : finding));
}

function convicted(finding, entry, found) {
  const { fault, culprits } = finding;
  return {
    ...finding,
    fault: culprits.length > 0 ? fault : { entry, reason: found[0].cheat },
    culprits: [...culprits, ...found.map(({ seat }) => seat)],
  };
}

function besideProofs(finding, proofs) {
  if (finding.kind !== "log") return finding;
  const proofOf = (yes) => proofs.find(({ statements }) => statements.some(({ body }) => same(body, yes.body)));
  for (const log of finding.logs) {
    const yeses = log.holds.filter(({ kind }) => kind === "yes");
    if (yeses.length > 0 && yeses.every(proofOf)) {
      const found = yeses.map((yes) => ({ cheat: proofOf(yes).fault.reason, seat: yes.seat }));
      return convicted(finding, log.head[0], found);
    }
  }
  return finding;
}

/** A finding with the keys of the vectors' index. */
function outcomeOf({ logs, fault, culprits }) {
  const names = logs[0]?.table.names ?? [];
  if (fault) {
    return {
      verdict: culprits.length > 0 ? "cheated" : "invalid",
      entry: fault.entry,
      reason: fault.reason,
      culprits: names.filter((_, seat) => culprits.includes(seat)),
    };
  }
  const { table, head, race } = logs.at(-1);
  return {
    verdict: isOver(race) ? "finished" : "unfinished",
    entry: null,
    reason: null,
    culprits: [],
    game: table.game.toString("hex"),
    head: head[1].toString("hex"),
    entries: logs.length,
    order: race.order?.map((seat) => names[seat]) ?? null,
    dice: logs.map(({ die }) => die ?? "").join(""),
    places: race.places.map((seat) => names[seat]),
  };
}

/** The outcome of each file, given their bytes. */
export function audit(files) {
  const findings = compared(files.map(examine));
  const proofs = findings.filter(({ statements }) => statements);
  return findings.map((finding) => outcomeOf(besideProofs(finding, proofs)));
}
