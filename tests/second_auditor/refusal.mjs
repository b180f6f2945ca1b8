// How every check fails: with one of the spec's reasons, and sometimes with a seat to blame.

export class Refusal extends Error {
  constructor(reason, culprit = null) {
    super(reason);
    this.reason = reason;
    this.culprit = culprit;
  }
}

/** The spec's arrow: `holds`, or else the input is refused for `reason`. */
export function check(holds, reason, culprit = null) {
  if (!holds) throw new Refusal(reason, culprit);
}

/** Runs `work`, and gives the Refusal that stopped it, or null. */
export function refusalOf(work) {
  try {
    work();
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
