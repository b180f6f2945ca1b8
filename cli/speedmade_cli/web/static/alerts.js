// Sounds, vibration and words that call for attention.
import { memory, one } from "./dom.js";

// Each is a list of notes in hertz, and the seconds that one of them lasts.
/** @type {Record<string, [number[], number]>} */
const TUNES = {
  turn: [[523, 659, 784, 1047], 0.11],
  roll: [[220, 330, 247, 370, 294], 0.045],
  hop: [[660], 0.05],
  bump: [[196, 147, 98], 0.09],
  boost: [[587, 784, 1175], 0.07],
  park: [[784, 988, 1175, 1568], 0.09],
  win: [[523, 523, 523, 659, 784, 659, 784, 1047], 0.14],
};
const LONGEST_TUNE_MILLISECONDS = 1500;
const TOAST_MILLISECONDS = 6000;

/** @type {AudioContext | undefined} */
let audio;
let restTimer = 0;
let toastTimer = 0;

/** Audio that runs drains the battery even when it is silent, so it runs for one tune. @param {AudioContext} context */
function wake(context) {
  context.resume();
  clearTimeout(restTimer);
  restTimer = setTimeout(() => context.suspend(), LONGEST_TUNE_MILLISECONDS);
}

/** @param {string} name */
export function sound(name) {
  if (memory.muted || !audio) return;
  // Tones that were queued in a locked iPhone would all sound when it is unlocked.
  if (document.hidden && audio.state === "interrupted") return;
  wake(audio);
  const [notes, seconds] = TUNES[name];
  for (const [n, frequency] of notes.entries()) {
    const start = audio.currentTime + n * seconds;
    const [tone, volume] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.01, start + 2 * seconds);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * seconds);
  }
}

export function callToPlay() {
  sound("turn");
  if (audio && !memory.muted) navigator.vibrate?.([120, 60, 120]);
}

/** Tell a screen reader. @param {string} text */
export function say(text) {
  if (one("#said").textContent !== text) one("#said").textContent = text;
}

/** @param {string} text */
export function toast(text) {
  const line = one("#toast");
  line.textContent = text;
  line.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => line.toggleAttribute("hidden", true), TOAST_MILLISECONDS);
}

// A browser lets a page sound and vibrate only after a tap, and may silence it again while it sleeps.
addEventListener("click", () => {
  // An iPhone's silent switch mutes every other kind of audio.
  if ("audioSession" in navigator)
    Object.assign(/** @type {object} */ (navigator.audioSession), { type: "playback" });
  audio ??= new AudioContext();
  wake(audio);
});
document.addEventListener("visibilitychange", () => audio && !document.hidden && wake(audio));
one("#sound").setAttribute("aria-pressed", String(!memory.muted));
one("#sound").addEventListener("click", () => {
  memory.muted = memory.muted ? "" : "yes";
  one("#sound").setAttribute("aria-pressed", String(!memory.muted));
  sound("boost");
});
