// Choosing a move. Its button makes it. On the board, where cones stand close, a first tap only shows it.
import { toast } from "./alerts.js";
import { one, patch, shape } from "./dom.js";
import { post } from "./link.js";
import { aimed } from "./taps.js";

/**
 * As `moves.py` makes them. An option without a step leaves the spare pips unused.
 * @typedef {import("./board.js").Place} Place
 * @typedef {{move: Place[], answer: string, text: string, face: string, step?: import("./board.js").Step, next?: Stage}} Option
 * @typedef {{prompt: string, cones: Place[][], options: Option[], blocked: {from: Place, text: string}[]}} Stage
 * @typedef {Stage & {forcedSeconds: number | null}} Moves
 */

const TARGET_PIXELS = 48;
// How far above its point the middle of the arrow is drawn.
const ARROW_HEIGHT = 30;

export class Choice {
  /** @type {Stage[]} The present one comes first. */
  #stages = [];
  /** @type {Option | undefined} */
  #selected;
  /** @type {{move: Place[], reason: string} | undefined} */
  #hint;
  #forcedTimer = 0;

  /**
   * @param {import("./board.js").Board} board
   * @param {Moves} moves
   * @param {number} seat
   * @param {(answer: string) => void} play
   */
  constructor(board, moves, seat, play) {
    this.board = board;
    this.moves = moves;
    this.seat = seat;
    this.play = play;
    one("#undo").onclick = () => this.#goTo(this.#stages.slice(1));
    one("#hint").onclick = () => this.#askForHint();
    board.lawn.onclick = (event) => this.#tapBoard(event);
    this.#goTo([moves]);
    // A tab that is out of sight has shown nothing, and another may be playing this seat.
    const force = () => document.hidden || this.#take(moves.options[0]);
    if (moves.forcedSeconds) this.#forcedTimer = setTimeout(force, 1000 * moves.forcedSeconds);
  }

  close() {
    clearTimeout(this.#forcedTimer);
    this.board.lawn.onclick = null;
    this.closed = true;
  }

  get #stage() {
    return this.#stages[0];
  }

  get #hinted() {
    const wanted = String(this.#hint?.move.slice(0, this.#stages.length));
    return this.#stage.options.find((option) => String(option.move) === wanted);
  }

  /** @param {Stage[]} stages */
  #goTo(stages) {
    this.#stages = stages;
    const { options } = this.#stage;
    one("#options").replaceChildren(
      ...options.map((option) => {
        const button = document.createElement("button");
        patch(button, option.face);
        button.setAttribute("aria-label", option.text);
        button.onclick = () => (aimed ? this.#take(option) : this.#tap(option));
        return button;
      }),
    );
    one("#undo").hidden = stages.length < 2;
    this.#select(options.length === 1 ? options[0] : this.#hinted);
  }

  /** @param {Option | undefined} selected @param {string} remark */
  #select(selected, remark = "") {
    this.#selected = selected;
    one("#outcome").textContent = remark || selected?.text || this.#stage.prompt;
    one("#reason").textContent = (selected && selected === this.#hinted && this.#hint?.reason) || "";
    this.#stage.options.forEach((option, n) => {
      one("#options").children[n].setAttribute("aria-pressed", String(option === selected));
    });
    this.board.show(this.#stage.cones, () => this.#mark());
  }

  /** The cones that take a tap. One that stands under the arrow does not, or the tap would mean two things. */
  get #cones() {
    const landing = this.#selected?.step?.to;
    return this.#stage.options.flatMap((option) =>
      option.step && option.step.from !== landing ? [{ option, place: option.step.from }] : [],
    );
  }

  #mark() {
    const { board, seat } = this;
    const r = Math.max(34, TARGET_PIXELS / 2 / board.scale);
    for (const { option, place } of this.#cones) {
      const [cx, cy] = board.spot(place);
      const on = option === this.#selected;
      board.under.append(shape("circle", { class: on ? "target on" : "target", cx, cy, r }));
      board.light(seat, place, on ? "lit" : "ready");
    }
    const step = this.#selected?.step;
    if (!step) return board.watch(this.#cones.map(({ place }) => [place]));
    const [cx, cy] = board.spot(step.to);
    board.trace(step);
    board.over.append(shape("circle", { class: "target landing", cx, cy, r }));
    board.over.append(shape("use", { href: "#pin", class: "pin", x: cx, y: cy - 14 }));
    for (const push of step.pushes) board.light(push.seat, push.from, "pushed");
    board.watch([step.pushes.map((push) => push.to), [step.from, step.to]]);
  }

  /** The nearest cone or landing point within reach takes a tap, however close together they are. @param {MouseEvent} event */
  #tapBoard(event) {
    const matrix = this.board.picture.getScreenCTM() ?? undefined;
    const target = (/** @type {Place} */ place, /** @type {() => void} */ act, above = 0) => {
      const [x, y] = this.board.spot(place);
      const point = new DOMPoint(x, y - above).matrixTransform(matrix);
      return { act, distance: Math.hypot(point.x - event.clientX, point.y - event.clientY) };
    };
    const selected = this.#selected;
    const landing = selected?.step?.to;
    const targets = [
      ...(selected && landing
        ? [0, ARROW_HEIGHT].map((up) => target(landing, () => this.#take(selected), up))
        : []),
      ...this.#cones.map(({ option, place }) => target(place, () => this.#tap(option))),
      ...this.#stage.blocked.map((cone) => target(cone.from, () => this.#explain(cone.text))),
    ];
    const nearest = targets.reduce((a, b) => (b.distance < a.distance ? b : a));
    if (nearest.distance < Math.max(TARGET_PIXELS * 0.75, 55 * this.board.scale)) nearest.act();
  }

  /** Someone who asks why wants time to read the answer. @param {string} text */
  #explain(text) {
    clearTimeout(this.#forcedTimer);
    this.#select(undefined, text);
  }

  /** @param {Option} option */
  #tap(option) {
    if (option === this.#selected) this.#take(option);
    else this.#select(option);
  }

  /** @param {Option} option */
  #take(option) {
    clearTimeout(this.#forcedTimer);
    if (option.next) return this.#goTo([option.next, ...this.#stages]);
    this.play(option.answer);
    if (option !== this.#selected) this.#select(option);
  }

  async #askForHint() {
    clearTimeout(this.#forcedTimer);
    const { status, text } = await post("hint");
    if (this.closed) return;
    if (status !== 200) return toast(text);
    this.#hint = JSON.parse(text);
    this.#goTo(this.#hinted ? this.#stages : [this.moves]);
  }
}
