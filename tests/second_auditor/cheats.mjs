// SPEC section 7: the seven cheats. `kinds` lists the kinds that a cheat's statements may have, in order.
// `fits` gets them after `logOf`, which gives the log that ends with a statement's head.

import { same } from "./encoding.mjs";
import { contains, headOf, isAbove, opens, outcomeOf } from "./judging.mjs";
import { isOver } from "./rules.mjs";

const numberOf = (yes) => yes.attempt[0];
const stayersOf = (yes) => yes.attempt[1];

const CHEATS = {
  C1: {
    kinds: ["share share", "turn turn"],
    fits: (_, a, b) => a.head[0] === b.head[0] && !same(a.body, b.body),
  },
  C2: {
    kinds: ["yes yes"],
    fits: (_, a, b) => same(numberOf(a), numberOf(b)) && !same(a.body, b.body),
  },
  C3: {
    kinds: ["yes share", "yes turn", "yes resign"],
    fits(logOf, yes, act) {
      const [yesLog, actLog] = [logOf(yes), logOf(act)];
      const head = act.kind === "turn" ? headOf(act) : act.head;
      return isAbove(numberOf(yes), actLog.last) && !contains(yesLog, head);
    },
  },
  C4: {
    kinds: ["share"],
    fits(logOf, share) {
      const log = logOf(share);
      return log.race.racing.includes(share.seat) && !opens(log, share.seat, share.secret);
    },
  },
  C5: {
    kinds: ["turn"],
    fits(logOf, turn) {
      const log = logOf(turn);
      if (isOver(log.race)) return false;
      if (turn.seat !== log.race.roller) return true;
      return turn.pairs.length === log.race.racing.length && outcomeOf(log, turn).race === null;
    },
  },
  C6: {
    kinds: ["yes resign"],
    fits: (logOf, yes, resign) => contains(logOf(yes), resign.head),
  },
  C7: {
    kinds: ["yes yes"],
    fits: (_, sole, later) => same(stayersOf(sole), [sole.seat]) && isAbove(numberOf(later), numberOf(sole)),
  },
};

/** Whether verified statements are that cheat, in this order. */
export function isCheat(cheat, statements, logOf) {
  const { kinds, fits } = CHEATS[cheat];
  return (
    statements.every(({ seat }) => seat === statements[0].seat) &&
    kinds.includes(statements.map(({ kind }) => kind).join(" ")) &&
    fits(logOf, ...statements)
  );
}
