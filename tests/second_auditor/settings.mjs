// SPEC section 3: a Table's house rules and head starts, and the version of the rules that they need.

import { rises } from "./board.mjs";
import { same } from "./encoding.mjs";
import { isSettings } from "./shapes.mjs";

const HOUSE_RULES = ["one-spare", "stop-short"];

/** Whether `settings` is in its normal form, for a legal board and so many rows. */
export function isNormal(settings, [, finish, , bays], rows) {
  if (same(settings, [])) return true;
  if (!isSettings(settings)) return false;
  const [names, starts] = settings;
  const obstacles = bays.flatMap(([, , points]) => points);
  const fits = (point) => point < finish && !obstacles.includes(point);
  if (!names.every((name) => HOUSE_RULES.includes(name)) || !rises(names)) return false;
  if (starts.length === 0) return names.length > 0;
  return starts.length === rows && starts.every(fits) && starts.some((point) => point !== 0);
}

export function versionOf(settings, [, , , bays]) {
  const early = bays.some(([, rejoin, obstacles]) => obstacles.some((point) => point < rejoin));
  return same(settings, []) && !early ? 1 : 2;
}
