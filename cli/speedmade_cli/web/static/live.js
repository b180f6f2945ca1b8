// The live page: shows each table that the laptop sends, and acts out the moves that led to it.
import { callToPlay, say, sound } from "./alerts.js";
import { Board } from "./board.js";
import { Choice } from "./choice.js";
import { calm, memory, one, patch, setText, showDie, sleep, tumble } from "./dom.js";
import { follow, post } from "./link.js";
import { isWatching, updateSeating } from "./seating.js";
import { give, showInvitation, showRefusal, updateSheets } from "./sheets.js";
import { startle } from "./taps.js";

/**
 * @typedef {import("./board.js").Frame & {text: string}} Told
 * @typedef {{entry: number, seat?: number, die?: number}} Rolled
 * @typedef {{entry: number, html: string, tune: string | null}} Splash
 *
 * @typedef {object} Race As `race.py` makes it.
 * @property {string} game
 * @property {string[]} colours
 * @property {number[]} own The seats of this device.
 * @property {Told[]} frames The latest steps. The last is the present position.
 * @property {number | null} seat
 * @property {Rolled | null} rolled
 * @property {string} seats
 * @property {Splash | null} splash
 * @property {number | null} unheard The entry for which a phone that is away is awaited.
 * @property {string} news
 * @property {string} note
 * @property {string | null} roll The answer that rolls.
 * @property {import("./choice.js").Moves | null} moves
 *
 * @typedef {object} Table As `snapshot.py` makes it.
 * @property {"opening" | "lobby" | "race" | "podium"} stage
 * @property {{text: string, colour: string, calls: boolean}} banner
 * @property {string} room
 * @property {string} dock
 * @property {Record<string, string>} sheets
 * @property {string | null} urgent The sheet that opens by itself.
 * @property {{name: string, colour: string, leave: string | null}[]} mine
 * @property {string} claims A button for each person who plays elsewhere.
 * @property {boolean} maySit
 * @property {string[]} taken
 * @property {Race | null} race
 */

const ROLL_MILLISECONDS = 380;
const DRAW_MILLISECONDS = 3500;
const SPLASH_MILLISECONDS = 7000;
// "Play again" appears where the die was tapped, and "Start the game" where two may just be tapping that.
const SETTLING_MILLISECONDS = { opening: 0, lobby: 1000, podium: 1600 };

const tray = one("#tray");
const die = one(".die", tray);
/** @type {{game: string, board: Board} | undefined} */
let field;
/** @type {Table | undefined} */
let shown;
/** @type {Table | undefined} */
let latest;
/** @type {Choice | undefined} */
let choice;
let catchingUp = false;
let splashTimer = 0;
/** The entries that the board and the die show. */
let entries = { board: -1, die: -1 };

async function fetchBoard() {
  const { status, text } = await post("board");
  if (status !== 200) return;
  const { game, html } = JSON.parse(text);
  closeChoice();
  one("#field").innerHTML = html;
  field = { game, board: new Board(one(".lawn")) };
  entries = { board: -1, die: -1 };
}

/** @param {Table} table */
async function receiveTable(table) {
  latest = table;
  if (catchingUp) return;
  catchingUp = true;
  try {
    while (shown !== latest) {
      const next = latest;
      if (next.race && next.race.game !== field?.game) await fetchBoard();
      if (next.race && shown?.stage === "race") await actOut(next.race);
      showTable(next);
    }
  } finally {
    catchingUp = false;
  }
}

/** Roll and walk each step that this page has not shown, and faster when more are waiting. @param {Race} race */
async function actOut(race) {
  const known = race.frames.findIndex((frame) => frame.entry === entries.board);
  if (known < 0 || document.hidden) return;
  for (const frame of race.frames.slice(known + 1)) {
    if (field?.game !== race.game) return;
    const { board } = field;
    const speed = () => 1 + (latest?.race ?? race).frames.filter(({ entry }) => entry > frame.entry).length;
    const involved = [frame.seat, ...frame.steps.flatMap((step) => step.pushes.map((push) => push.seat))];
    const audible = race.own.some((seat) => involved.includes(seat));
    closeChoice();
    tray.className = "";
    one("#news").textContent = frame.text;
    say(frame.text);
    if (calm.matches) continue;
    board.show(race.frames[race.frames.indexOf(frame) - 1].cones);
    if (showRoll(race, frame)) await sleep(ROLL_MILLISECONDS / speed());
    await board.walk(frame, speed, (moment) => audible && sound(moment));
    entries.board = frame.entry;
  }
}

/** Whether this die is news. @param {Race} race @param {Rolled} rolled */
function showRoll(race, { entry, seat, die: pips }) {
  showDie(die, pips ?? 0, race.colours[seat ?? -1] ?? "");
  if (!pips || entries.die === entry) return false;
  entries.die = entry;
  tumble(die, ROLL_MILLISECONDS);
  return true;
}

/** @param {Table} table */
function showTable(table) {
  const before = shown;
  const { banner, race, stage } = table;
  shown = table;
  if (document.body.dataset.stage !== stage) document.body.dataset.stage = stage;
  one("#hall").hidden = stage === "race";
  one("#race").hidden = stage !== "race";
  one("header").className = banner.colour && `${banner.colour} ${banner.calls ? "calls" : "tells"}`;
  setText(one("#banner"), banner.text);
  setText(one("title"), banner.calls ? `▶ ${banner.text}` : "Speed Made");
  patch(one("#room"), table.room);
  patch(one("#dock"), table.dock);
  if (stage !== before?.stage) {
    one("#room").scrollTop = 0;
    if (before && stage !== "race") startle(SETTLING_MILLISECONDS[stage]);
  }
  updateSeating(table);
  updateSheets(table);
  if (!race || field?.game !== race.game) return;
  const earlier = before?.race?.game === race.game ? before.race : null;
  if (race.roll && race.roll !== earlier?.roll) callToPlay();
  if (race.unheard && !earlier?.unheard && isWatching()) callToPlay();
  if (stage === "podium" && before?.stage === "race" && race.seat === null) sound("win");
  if (stage === "race" && race.splash && before && race.splash.entry !== earlier?.splash?.entry) {
    showSplash(race.splash);
  }
  showRace(race, field.board);
}

/** @param {Splash} splash */
function showSplash({ html, tune }) {
  patch(one("#splash"), html);
  one("#splash").hidden = false;
  if (tune) sound(tune);
  clearTimeout(splashTimer);
  splashTimer = setTimeout(hideSplash, tune ? SPLASH_MILLISECONDS : DRAW_MILLISECONDS);
}

function hideSplash() {
  one("#splash").hidden = true;
}

/** @param {Race} race @param {Board} board */
function showRace(race, board) {
  const frame = race.frames[race.frames.length - 1];
  const { moves, roll, seat } = race;
  patch(one("#seats"), race.seats);
  patch(one("#note"), race.note);
  setText(one("#news"), race.news);
  setText(one("#before"), frame.text);
  say(race.news);
  showRoll(race, race.rolled ?? (roll ? { entry: 0, seat: seat ?? undefined } : frame));
  const hadFocus = tray.contains(document.activeElement) || document.activeElement === document.body;
  const mode = moves ? "choosing" : roll ? "rolling" : "";
  const changed = tray.className !== mode;
  tray.className = mode;
  // A new colour styles the whole board anew, so only the device whose turn it is takes it.
  one("#race").className = mode && race.colours[seat ?? -1];
  one("#roll").onclick = () => {
    sound("roll");
    if (roll) give(roll);
  };
  if (choice?.moves.options[0].answer !== moves?.options[0].answer) closeChoice();
  if (moves && seat !== null) {
    hideSplash();
    choice ??= new Choice(board, moves, seat, give);
  } else if (entries.board !== frame.entry || changed) board.showFrame(frame);
  entries.board = frame.entry;
  if (mode && changed && hadFocus) one(moves ? "#options button" : "#roll").focus({ preventScroll: true });
}

function closeChoice() {
  choice?.close();
  choice = undefined;
}

if (memory.language && !location.search && memory.language !== document.documentElement.lang) {
  location.replace(`?lang=${memory.language}${location.hash}`);
} else if (CSS.supports("selector(:is(a))")) {
  // That is the newest thing that the page needs. Chromium has it since version 88.
  one("#too-old").remove();
  one("#splash").addEventListener("click", hideSplash);
  follow({ table: receiveTable, invitation: showInvitation, refusal: showRefusal });
}
