// The replay page: steps through the frames of one game.
import { Board } from "./board.js";
import { calm, one, showDie, sleep, tumble } from "./dom.js";

/** @typedef {import("./board.js").Frame & {check?: string[]}} Frame */

const TUMBLE_MILLISECONDS = 300;
const READING_MILLISECONDS_PER_LETTER = 40;

const theatre = one("main");
/** @type {Frame[]} */
const frames = JSON.parse(theatre.dataset.frames ?? "");
const last = frames.length - 1;
/** @type {number[]} */
const pushes = JSON.parse(theatre.dataset.pushes ?? "");
const lines = [...one("#moves").querySelectorAll("button")];
const seats = [...one(".seats").querySelectorAll("li")];
/** @type {HTMLInputElement} */
const slider = one("#slider");
/** @type {HTMLSelectElement} */
const speed = one("#speed");

document.body.classList.add("live");
one("#controls").hidden = false;
const board = new Board(one(".lawn"));
let current = 0;
let visit = 0;

/** Where each button leads from here. @type {Record<string, () => number | undefined>} */
const targets = {
  "#first": () => (current > 0 ? 0 : undefined),
  "#back": () => (current > 0 ? current - 1 : undefined),
  "#forward": () => (current < last ? current + 1 : undefined),
  "#last": () => (current < last ? last : undefined),
  "#earlier-push": () => pushes.filter((n) => n < current).pop(),
  "#later-push": () => pushes.find((n) => n > current),
};

/** Say what a step does, in all that surrounds the board. @param {number} n */
function tell(n) {
  const frame = frames[n];
  lines[current].removeAttribute("aria-current");
  lines[n].setAttribute("aria-current", "step");
  one("#moves").scrollTop = lines[n].offsetTop - 120;
  current = n;
  slider.value = String(n);
  slider.setAttribute("aria-valuetext", String(frame.entry));
  one("#counter").textContent = `${frame.entry} / ${frames[last].entry}`;
  one("#caption").textContent = one("span", lines[n]).textContent;
  one("#cursor").setAttribute("transform", `translate(${n} 0)`);
  document.querySelector("#recipe")?.classList.toggle("rolled", Boolean(frame.die));
  frame.check?.forEach((line, part) => {
    one("#check").children[part].textContent = line;
  });
  showDie(one(".die"), frame.die ?? 0, seats[frame.seat ?? -1]?.dataset.colour ?? "");
  one(".die").style.visibility = "";
  markSeat(frame.seat);
  seats.forEach((seat, number) => {
    seat.classList.toggle("out", !frame.cones[number].length);
    seat.dataset.parked = String(frame.cones[number].filter((place) => place === "parked").length);
  });
  for (const [button, target] of Object.entries(targets)) {
    one(button).setAttribute("aria-disabled", String(target() === undefined));
  }
}

/** @param {number | undefined} marked */
function markSeat(marked) {
  seats.forEach((seat, number) => {
    seat.classList.toggle("turn", number === marked);
    seat.setAttribute("aria-current", String(number === marked));
  });
}

/** The last step is made by whoever took the last place, so the replay goes on to the winner. */
function showWinner() {
  const { winner, ending } = theatre.dataset;
  if (current !== last || !ending) return;
  one("#caption").textContent = ending;
  one(".die").style.visibility = "hidden";
  markSeat(Number(winner));
  board.show(frames[last].cones);
}

/** Wait for as long as it takes to read a step's sentence. @param {number} n */
function reading(n) {
  const letters = lines[n].textContent?.length ?? 0;
  return sleep((letters * READING_MILLISECONDS_PER_LETTER) / Number(speed.value));
}

/** Show a step. With `walk` its cones get there from the step before. @param {number} n @param {boolean} walk */
async function show(n, walk) {
  tell(n);
  if (walk && n > 0) {
    board.show(frames[n - 1].cones);
    tumble(one(".die"), TUMBLE_MILLISECONDS);
    await Promise.all([board.walk(frames[n], () => Number(speed.value)), reading(n)]);
  } else {
    board.showFrame(frames[n]);
  }
  if (n === last) showWinner();
}

function remember() {
  history.replaceState(null, "", `#entry=${frames[current].entry}`);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  const focused = document.activeElement?.matches("#play, #pause");
  one("#play").hidden = playing;
  one("#pause").hidden = !playing;
  if (focused) one(playing ? "#pause" : "#play").focus();
  return ++visit;
}

async function play() {
  const mine = setPlaying(true);
  if (current === last) show(0, false);
  while (mine === visit && current < last) {
    const walked = show(current + 1, true);
    remember();
    await walked;
    await sleep(TUMBLE_MILLISECONDS / Number(speed.value));
  }
  if (mine === visit) setPlaying(false);
}

/** @param {number | undefined} n @param {boolean} walk */
function jump(n, walk = n === current + 1) {
  if (n === undefined) return;
  setPlaying(false);
  show(n, walk);
  remember();
}

function bringIntoView() {
  theatre.scrollIntoView({ block: "nearest", behavior: calm.matches ? "instant" : "smooth" });
}

/** Go to the entry that the address names, or to the last step before it. */
function followAddress() {
  const entry = Number(/^#entry=(\d+)$/.exec(location.hash)?.[1] ?? frames[current].entry);
  setPlaying(false);
  show(frames.filter((frame) => frame.entry <= entry).length - 1, false);
}

for (const [button, target] of Object.entries(targets)) {
  one(button).addEventListener("click", () => jump(target(), button.endsWith("push") || undefined));
}
one("#play").addEventListener("click", play);
one("#pause").addEventListener("click", () => setPlaying(false));
// Safari allows only so many changes of the address, so a drag makes one at its end.
slider.addEventListener("input", () => {
  setPlaying(false);
  show(Number(slider.value), false);
});
slider.addEventListener("change", remember);
one("#chart").addEventListener("click", (event) => {
  const box = one("#chart").getBoundingClientRect();
  jump(Math.min(Math.max(Math.round(((event.clientX - box.left) / box.width) * last), 0), last), false);
  bringIntoView();
});
lines.forEach((line, n) => {
  line.addEventListener("click", () => {
    jump(n, false);
    bringIntoView();
  });
});
one("#every").addEventListener("toggle", () => tell(current));
one("header a").addEventListener("click", (event) => {
  event.preventDefault();
  one("#result").scrollIntoView({ behavior: calm.matches ? "instant" : "smooth" });
});
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  const within = (/** @type {string} */ selector) => document.activeElement?.matches(selector);
  if (event.altKey || event.ctrlKey || event.metaKey || within("select")) return;
  const button = { ArrowLeft: "#back", ArrowRight: "#forward", Home: "#first", End: "#last" }[event.key];
  if (button) one(button).click();
  else if (event.key === " " && !within("button, summary"))
    one(one("#play").hidden ? "#pause" : "#play").click();
  else return;
  event.preventDefault();
});

followAddress();
