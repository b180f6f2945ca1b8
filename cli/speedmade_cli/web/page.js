"use strict";

const PIP_MILLISECONDS = 110;
const EVICTION_MILLISECONDS = 450;
const REST_MILLISECONDS = 750;
// The pips of each face, on a grid of three by three.
const FACES = ["", "4", "26", "246", "0268", "02468", "023568"];

const $ = (id) => document.getElementById(id);
const frames = JSON.parse($("game").dataset.frames);
const last = frames.length - 1;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const pictures = [...document.querySelectorAll(".board")].map((svg) => ({
  spots: JSON.parse(svg.dataset.spots),
  cones: [...svg.querySelectorAll(".cone")],
  lots: [...svg.querySelectorAll(".lot")],
}));
let current = 0;
let timer = null;

const transform = ([x, y], scale = 1) => `translate(${x}px, ${y}px) scale(${scale})`;

/** Where a cone stands. Those that share a place fan out, and shrink if there are many. */
function stance(spots, cones, seat, index) {
  const place = cones[seat][index];
  if (place === "home" || place === "parked") return { spot: spots.stalls[seat][index], scale: 0.9 };
  const [x, y, heading] = spots.bays[place] ?? spots.points[place];
  const crowd = cones.flatMap((own, owner) => own.flatMap((at, n) => (at === place ? [3 * owner + n] : [])));
  const rank = crowd.indexOf(3 * seat + index);
  const columns = Math.ceil(crowd.length / (place in spots.bays ? 2 : 4));
  const rows = Math.ceil(crowd.length / columns);
  const scale = Math.min(1.1, 3.2 / (rows + 1), 1.5 / columns);
  const across = ((rank % columns) - (columns - 1) / 2) * 44 * scale;
  const down = (Math.floor(rank / columns) - (rows - 1) / 2) * 19 * scale;
  return { spot: [x + across, y + down + 2, heading], scale };
}

/** Put every cone where a frame has it. With `walk` they get there from the frame before. */
function draw({ spots, cones, lots }, frame, walk) {
  let busy = 0;
  lots.forEach((lot, seat) => {
    lot.classList.toggle("rolling", seat === frame.seat);
    lot.classList.toggle("gone", !frame.cones[seat].length);
  });
  cones.forEach((cone, n) => {
    const [seat, index] = [Math.floor(n / 3), n % 3];
    const place = frame.cones[seat][index];
    const way = seat === frame.seat && frame.ways.find(([moved]) => moved === index);
    const from = cone.style.transform;
    cone.getAnimations().forEach((animation) => animation.cancel());
    cone.dataset.place = place ?? "gone";
    cone.classList.toggle("moved", Boolean(way));
    if (place === undefined) return;
    const { spot, scale } = stance(spots, frame.cones, seat, index);
    cone.classList.toggle("leftwards", spot[2] > 90);
    cone.style.transform = transform(spot, scale);
    if (!walk || from === cone.style.transform) return;
    // On a board that is taller than the window, the view follows the play.
    if (way && cone.ownerSVGElement.clientHeight > innerHeight) cone.scrollIntoView({ block: "nearest", behavior: "smooth" });
    const counted = way ? way[1].filter((point) => point !== place) : [];
    const stops = [from, ...counted.map((point) => transform(spots.points[point], 1.2)), cone.style.transform];
    const duration = way ? (stops.length + 1) * PIP_MILLISECONDS : EVICTION_MILLISECONDS;
    cone.animate(stops.map((stop) => ({ transform: stop, easing: "ease-in-out" })), duration);
    busy = Math.max(busy, duration);
  });
  return busy;
}

/** Show a frame, and return how many milliseconds its cones are on the move. */
function show(wanted) {
  const number = Math.min(Math.max(wanted, 0), last);
  const walk = number === current + 1 && !calm.matches;
  const frame = frames[number];
  current = number;
  $("slider").value = number;
  $("counter").textContent = `${number} / ${last}`;
  $("caption").textContent = $("moves").children[number].textContent;
  $("cursor").setAttribute("transform", `translate(${number} 0)`);
  const [face, ...pips] = $("die").children;
  face.style.fill = document.querySelector(`[data-seat="${frame.seat}"]`)?.dataset.colour ?? "";
  pips.forEach((pip, n) => pip.classList.toggle("shown", FACES[frame.die ?? 0].includes(n)));
  return Math.max(...pictures.map((picture) => draw(picture, frame, walk)));
}

function setPlaying(playing) {
  const focused = [$("play"), $("pause")].includes(document.activeElement);
  clearTimeout(timer);
  $("play").hidden = playing;
  $("pause").hidden = !playing;
  if (focused) $(playing ? "pause" : "play").focus();
}

function advance() {
  const busy = show(current + 1);
  if (current === last) setPlaying(false);
  else timer = setTimeout(advance, busy + REST_MILLISECONDS);
}

function play() {
  if (current === last) show(0);
  setPlaying(true);
  advance();
}

function jump(number) {
  setPlaying(false);
  show(number);
}

$("play").addEventListener("click", play);
$("pause").addEventListener("click", () => setPlaying(false));
$("back").addEventListener("click", () => jump(current - 1));
$("forward").addEventListener("click", () => jump(current + 1));
$("slider").addEventListener("input", () => jump(Number($("slider").value)));
$("chart").addEventListener("click", (event) => {
  const box = $("chart").getBoundingClientRect();
  jump(Math.round(((event.clientX - box.left) / box.width) * last));
});
$("moves").addEventListener("click", (event) => {
  const number = [...$("moves").children].indexOf(event.target);
  if (number >= 0) jump(number);
});
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const wanted = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[event.key];
  if (wanted !== undefined) jump(wanted);
  else if (event.key === " " && !event.target.closest("button, summary")) $($("play").hidden ? "pause" : "play").click();
  else return;
  event.preventDefault();
});

document.body.classList.add("live");
$("controls").hidden = false;
jump(0);
