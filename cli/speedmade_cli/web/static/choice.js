// Choosing a move, one cone at a time: a tap shows what a cone would do, and a second one does it.
import { toast } from "./alerts.js";
import { one, patch, shape } from "./dom.js";
import { post } from "./link.js";

/**
 * @typedef {import("./board.js").Place} Place
 * @typedef {{prompt: string, cones: Place[][], unused: {face: string, text: string}}} Spare What a parked cone leaves.
 * @typedef {{move: Place[], answer: string, text: string, face: string, step: import("./board.js").Step, spare?: Spare}} Option
 * @typedef {{prompt: string, options: Option[], blocked: {from: Place, text: string}[]}} Moves
 */

const TARGET_PIXELS = 48;

export class Choice {
  /** @type {Option | undefined} The cones so far, if they have left pips to spare. */
  #chosen;
  /** @type {Option | undefined} */
  #selected;
  /** @type {{move: Place[], reason: string} | undefined} */
  #hint;

  /**
   * @param {import("./board.js").Board} board
   * @param {Moves} moves
   * @param {Place[][]} cones
   * @param {number} seat
   * @param {(answer: string) => void} play
   */
  constructor(board, moves, cones, seat, play) {
    this.board = board;
    this.moves = moves;
    this.cones = cones;
    this.seat = seat;
    this.play = play;
    one("#go").onclick = () => this.#confirm();
    one("#undo").onclick = () => this.#goTo(this.#option(this.#chosen?.move.slice(0, -1) ?? []));
    one("#hint").onclick = () => this.#askForHint();
    board.lawn.onclick = (event) => this.#tapBoard(event);
    this.#goTo(undefined);
  }

  close() {
    this.board.lawn.onclick = null;
    this.closed = true;
  }

  /** Each way to add a cone. Leaving the spare pips unused comes last. */
  get #options() {
    const start = String(this.#chosen?.move ?? []);
    const next = this.moves.options.filter((option) => String(option.move.slice(0, -1)) === start);
    return this.#chosen ? [...next, this.#chosen] : next;
  }

  /** @param {Place[]} move */
  #option(move) {
    return this.moves.options.find((option) => String(option.move) === String(move));
  }

  /** @param {Option} option */
  #look(option) {
    return (option === this.#chosen && option.spare?.unused) || option;
  }

  get #hinted() {
    return this.#hint && this.#option(this.#hint.move.slice(0, (this.#chosen?.move.length ?? 0) + 1));
  }

  /** @param {Option | undefined} chosen */
  #goTo(chosen) {
    this.#chosen = chosen;
    const options = this.#options;
    one("#options").replaceChildren(
      ...options.map((option) => {
        const button = document.createElement("button");
        patch(button, this.#look(option).face);
        button.setAttribute("aria-label", this.#look(option).text);
        button.onclick = () => this.#tap(option);
        return button;
      }),
    );
    one("#undo").hidden = !chosen;
    this.#select(options.length === 1 ? options[0] : options.find((option) => option === this.#hinted));
  }

  /** @param {Option | undefined} selected @param {string} remark */
  #select(selected, remark = "") {
    this.#selected = selected;
    const outcome = selected && this.#look(selected).text;
    const reason = selected && selected === this.#hinted && this.#hint?.reason;
    one("#outcome").textContent = remark || reason || outcome || (this.#chosen?.spare ?? this.moves).prompt;
    one("#go").toggleAttribute("disabled", !selected);
    this.#options.forEach((option, n) => {
      one("#options").children[n].setAttribute("aria-pressed", String(option === selected));
    });
    this.board.show(this.#chosen?.spare?.cones ?? this.cones, () => this.#mark());
  }

  #mark() {
    const { board, seat } = this;
    const moving = this.#options.filter((option) => option !== this.#chosen);
    const r = Math.max(34, TARGET_PIXELS / 2 / board.scale);
    for (const option of moving) {
      const [cx, cy] = board.spot(option.step.from);
      board.under.append(
        shape("circle", { class: option === this.#selected ? "target on" : "target", cx, cy, r }),
      );
      board.light(seat, option.step.from, option === this.#selected ? "lit" : "ready");
    }
    const step = moving.find((option) => option === this.#selected)?.step;
    if (!step) return board.watch(moving.map((option) => [option.step.from]));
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
    const distance = (/** @type {Place} */ place) => {
      const [x, y] = this.board.spot(place);
      const point = new DOMPoint(x, y).matrixTransform(matrix);
      return Math.hypot(point.x - event.clientX, point.y - event.clientY);
    };
    const selected = this.#selected === this.#chosen ? undefined : this.#selected;
    const targets = [
      ...this.#options
        .filter((option) => option !== this.#chosen)
        .map((option) => ({ place: option.step.from, act: () => this.#tap(option) })),
      ...(selected ? [{ place: selected.step.to, act: () => this.#confirm() }] : []),
      ...(this.#chosen ? [] : this.moves.blocked).map((cone) => ({
        place: cone.from,
        act: () => this.#select(undefined, cone.text),
      })),
    ];
    const nearest = targets.reduce((a, b) => (distance(b.place) < distance(a.place) ? b : a));
    if (distance(nearest.place) < Math.max(TARGET_PIXELS * 0.75, 55 * this.board.scale)) nearest.act();
  }

  /** @param {Option} option */
  #tap(option) {
    if (option === this.#selected) this.#confirm();
    else this.#select(option);
  }

  #confirm() {
    const option = this.#selected;
    if (option?.spare && option !== this.#chosen) this.#goTo(option);
    else if (option) this.play(option.answer);
  }

  async #askForHint() {
    const { status, text } = await post("hint");
    if (this.closed) return;
    if (status !== 200) return toast(text);
    this.#hint = JSON.parse(text);
    this.#goTo(this.#options.some((option) => option === this.#hinted) ? this.#chosen : undefined);
  }
}
