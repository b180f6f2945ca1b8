// Lets through only the taps that were meant.

const DOUBLE_TAP_MILLISECONDS = 400;
// A finger that has stayed in one place for less than this may still be tapping what was there before.
const HABIT_MILLISECONDS = 1200;
const SAME_PLACE_PIXELS = 30;

let previous = { at: -Infinity, x: 0, y: 0 };
let startledAt = -Infinity;
/** Whether a finger made the latest click, and was aimed anew for it. */
export let aimed = false;

/**
 * Something has just appeared by itself, perhaps under a finger that was already on its way.
 * @param {number} longer Milliseconds to add, where a slip would cost more.
 */
export function startle(longer = 0) {
  const startTime = Math.max(startledAt, performance.now() + longer);
  startledAt = performance.mark("startle", { startTime }).startTime;
}

// The second tap of a double tap would land on whatever the first one brought up.
addEventListener(
  "click",
  (event) => {
    aimed = false;
    if (!event.detail) return; // A key, or a screen reader.
    const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    const near = Math.hypot(tap.x - previous.x, tap.y - previous.y) < SAME_PLACE_PIXELS;
    const since = tap.at - Math.max(near ? previous.at : -Infinity, startledAt);
    if (since > DOUBLE_TAP_MILLISECONDS || /** @type {Element} */ (event.target).closest("label, input")) {
      // Only a tap that counts starts the guard again, so that a child who taps quickly gets through.
      previous = tap;
      aimed = since > HABIT_MILLISECONDS;
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

// A key that is held down would roll, choose and move all in one.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
