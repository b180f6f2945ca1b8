// Lets through only the taps that were meant.

const DOUBLE_TAP_MILLISECONDS = 400;
const DOUBLE_TAP_PIXELS = 30;

let previous = { at: -Infinity, x: 0, y: 0 };
let startledAt = -Infinity;

/** Something has just appeared by itself, perhaps under a finger that was already on its way. */
export function startle() {
  startledAt = performance.mark("startle").startTime;
}

// The second tap of a double tap would land on whatever the first one brought up.
addEventListener(
  "click",
  (event) => {
    if (!event.detail) return; // A key, or a screen reader.
    const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    const near = Math.hypot(tap.x - previous.x, tap.y - previous.y) < DOUBLE_TAP_PIXELS;
    const since = tap.at - Math.max(near ? previous.at : -Infinity, startledAt);
    previous = tap;
    if (since > DOUBLE_TAP_MILLISECONDS || /** @type {Element} */ (event.target).closest("label, input"))
      return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

// A key that is held down would roll, choose and move all in one.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
