// The board of both pages. It knows no rules: it is told where cones stand and which way they go.
import { calm, one, setText, shape, sleep } from "./dom.js";

/**
 * @typedef {number | string} Place
 * @typedef {{seat: number, from: Place, to: Place}} Push
 * @typedef {{from: Place, to: Place, path: number[], pushes: Push[], boosted: boolean}} Step
 * @typedef {{entry: number, cones: Place[][], steps: Step[], seat?: number, die?: number}} Frame
 * @typedef {{element: SVGGElement, seat: number, place?: Place}} Cone
 * @typedef {"hop" | "bump" | "boost" | "park"} Moment
 */

const HOP_MILLISECONDS = 150;
const BUMP_MILLISECONDS = 380;
// Below this scale the letters are hard to read, so a larger picture is shown and scrolls.
const LEAST_SCALE = 0.45;
const SCROLLING_SCALE = 0.62;

export class Board {
  /** @type {Record<string, [x: number, y: number, heading: number]>} */
  #spots = {};
  /** @type {Place[][]} What to keep in view. The later groups matter more. */
  #watched = [];
  #redraw = () => {};
  #run = 0;

  /** @param {HTMLElement} lawn It holds the pictures, and scrolls if none fits. */
  constructor(lawn) {
    this.lawn = lawn;
    /** @type {SVGSVGElement} */
    this.picture = one(".shown", lawn);
    this.pieces = one(".pieces", lawn);
    this.under = one(".under", lawn);
    this.over = one(".over", lawn);
    /** @type {Cone[]} */
    this.cones = [...lawn.querySelectorAll("g")]
      .filter((element) => element.matches(".cone"))
      .map((element) => ({ element, seat: Number(element.dataset.seat) }));
    this.#fit();
    new ResizeObserver(() => this.#fit()).observe(lawn);
  }

  /** @param {Place} place */
  spot(place) {
    return this.#spots[place];
  }

  /** Pixels on the screen for each unit of the picture. */
  get scale() {
    return this.picture.getScreenCTM()?.a || 1;
  }

  /**
   * Stop any walk, and put the cones in their places.
   * @param {Place[][]} cones
   * @param {() => void} marks Draws on the board, now and whenever the picture changes.
   */
  show(cones, marks = () => {}) {
    this.#run++;
    this.lawn.classList.remove("walking");
    cones.forEach((places, seat) => {
      const wanted = [...places];
      const astray = this.cones.filter((cone) => {
        if (cone.seat !== seat) return false;
        const at = wanted.indexOf(cone.place ?? "");
        return at < 0 || !wanted.splice(at, 1);
      });
      for (const cone of astray) cone.place = wanted.pop();
    });
    this.#redraw = () => {
      this.#arrange();
      this.under.replaceChildren();
      this.over.replaceChildren();
      for (const { element } of this.cones) element.classList.remove("lit", "pushed", "ready");
      marks();
    };
    this.#redraw();
  }

  /** Show where a move ended, and the way that it took. @param {Frame} frame */
  showFrame({ cones, steps, seat = -1 }) {
    this.show(cones, () => {
      for (const step of steps) {
        this.trace(step);
        this.light(seat, step.to, "lit");
        for (const push of step.pushes) this.light(push.seat, push.to, "pushed");
      }
      this.watch(steps.flatMap((step) => [step.pushes.map((push) => push.to), [step.from, step.to]]));
    });
  }

  /**
   * Walk the cones of a move from where they stand. A later `show` cuts the walk short.
   * @param {Frame} frame
   * @param {() => number} speed
   * @param {(moment: Moment) => void} tell
   */
  async walk(frame, speed, tell = () => {}) {
    const run = ++this.#run;
    this.#redraw = () => this.#arrange();
    this.under.replaceChildren();
    this.over.replaceChildren();
    for (const { element } of this.cones) element.classList.remove("lit", "pushed", "ready");
    this.lawn.classList.add("walking");
    for (const step of calm.matches ? [] : frame.steps) {
      for (const [moment, milliseconds] of this.#moments(frame.seat ?? -1, step, speed)) {
        if (moment) tell(moment);
        await sleep(milliseconds / speed());
        if (run !== this.#run) return;
      }
    }
    this.showFrame(frame);
  }

  /**
   * Act out one step, pausing after each part. A rival leaves only once the pusher stands beside it.
   * @param {number} seat
   * @param {Step} step
   * @param {() => number} speed
   * @returns {Generator<[Moment | null, number]>}
   */
  *#moments(seat, step, speed) {
    const walker = this.#cone(seat, step.from);
    if (!walker) return;
    walker.element.classList.add("lit");
    this.watch([step.pushes.map((push) => push.to), [step.from, step.to]]);
    for (const point of step.path) {
      const place = point === step.path[step.path.length - 1] ? step.to : point;
      this.#carry(walker, place, HOP_MILLISECONDS / speed(), [
        "none",
        "translateY(-16px) scale(1.2)",
        "none",
      ]);
      yield ["hop", HOP_MILLISECONDS];
      const pushes = step.pushes.filter((push) => push.from === point);
      if (!pushes.length) continue;
      this.#bump(point);
      yield ["bump", BUMP_MILLISECONDS];
      for (const push of pushes) {
        const victim = this.#cone(push.seat, point);
        const spin = ["none", "rotate(-180deg) scale(1.5)", "rotate(-360deg)"];
        if (victim) this.#carry(victim, push.to, BUMP_MILLISECONDS / speed(), spin);
      }
      yield [null, BUMP_MILLISECONDS];
    }
    if (step.boosted || step.to === "parked") {
      const cheer = ["none", "scale(1.7) rotate(-12deg)", "scale(1.7) rotate(12deg)", "none"];
      this.#carry(walker, step.to, BUMP_MILLISECONDS / speed(), cheer);
      yield [step.boosted ? "boost" : "park", BUMP_MILLISECONDS];
    }
  }

  /** Mark the points that a step counts, and where it sends rivals. @param {Step} step */
  trace(step) {
    const way = [step.from, ...step.path].map((place) => this.spot(place).slice(0, 2));
    this.under.append(shape("polyline", { class: "trail", points: way.join(" ") }));
    for (const push of step.pushes) {
      const [[x, y], [bayX, bayY]] = [this.spot(push.from), this.spot(push.to)];
      const arc = `M${x} ${y}Q${(x + bayX) / 2} ${Math.min(y, bayY) - 30} ${bayX} ${bayY}`;
      this.under.append(shape("path", { class: "shove", d: arc }));
      this.#bump(push.from);
    }
  }

  /**
   * @param {number} seat
   * @param {Place} place
   * @param {"lit" | "pushed" | "ready"} how
   */
  light(seat, place, how) {
    for (const cone of this.cones) {
      if (cone.seat === seat && cone.place === place) cone.element.classList.add(how);
    }
  }

  /** Scroll so that these places are in view. If not all fit, the later groups win. @param {Place[][]} groups */
  watch(groups) {
    this.#watched = groups;
    if (!this.lawn.matches(".scrolls")) return;
    const { lawn, scale } = this;
    let top = lawn.scrollTop;
    for (const group of groups.filter((places) => places.length)) {
      const heights = group.map((place) => this.spot(place)[1] * scale);
      top = Math.max(top, Math.max(...heights) + 55 * scale - lawn.clientHeight);
      top = Math.min(top, Math.min(...heights) - 55 * scale);
    }
    lawn.scrollTo({ top, behavior: lawn.matches(".walking") ? "smooth" : "instant" });
  }

  /** Show the picture that comes out largest. The present one stays unless another is clearly better. */
  #fit() {
    const { clientWidth, clientHeight } = this.lawn;
    const pictures = [...this.lawn.querySelectorAll("svg")];
    const across = (/** @type {SVGSVGElement} */ svg) => clientWidth / svg.viewBox.baseVal.width;
    const whole = (/** @type {SVGSVGElement} */ svg) =>
      Math.min(across(svg), clientHeight / svg.viewBox.baseVal.height);
    const merit = (/** @type {SVGSVGElement} */ svg) => whole(svg) * (svg === this.picture ? 1.04 : 1);
    const best = pictures.reduce((a, b) => (merit(b) > merit(a) ? b : a));
    const scrolls = whole(best) < LEAST_SCALE;
    this.picture = scrolls
      ? (pictures.filter((svg) => across(svg) >= SCROLLING_SCALE).pop() ?? pictures[0])
      : best;
    for (const svg of pictures) svg.classList.toggle("shown", svg === this.picture);
    this.lawn.classList.toggle("scrolls", scrolls);
    if (this.pieces.parentNode !== this.picture) this.picture.append(this.pieces);
    this.#spots = JSON.parse(this.picture.dataset.spots ?? "");
    this.#redraw();
    this.watch(this.#watched);
  }

  /** @param {number} seat @param {Place} place */
  #cone(seat, place) {
    return this.cones.find((cone) => cone.seat === seat && cone.place === place);
  }

  /**
   * @param {Cone} cone
   * @param {Place} place
   * @param {number} milliseconds
   * @param {string[]} antics
   */
  #carry(cone, place, milliseconds, antics) {
    this.lawn.style.setProperty("--stride", `${milliseconds}ms`);
    cone.place = place;
    this.#arrange();
    one("g", cone.element).animate({ transform: antics }, milliseconds);
  }

  /** @param {Place} place */
  #bump(place) {
    const [x, y] = this.spot(place);
    this.over.append(shape("use", { href: "#bump", class: "bump", x: x - 20, y: y - 28 }));
  }

  /** The seats on one place stand side by side, and curl up if they are many. */
  #arrange() {
    for (const { element, seat, place } of this.cones) {
      if (element.dataset.place !== String(place ?? "gone")) element.dataset.place = String(place ?? "gone");
      if (place === undefined) continue;
      const crowd = this.cones.filter((cone) => cone.place === place);
      const seats = [...new Set(crowd.map((cone) => cone.seat))];
      const own = crowd.filter((cone) => cone.seat === seat);
      const onTrack = typeof place === "number";
      const curled = seats.length > (onTrack ? 3 : place.startsWith("bay:") ? 1 : 2);
      const columns = curled ? Math.min(onTrack ? 2 : 3, seats.length) : onTrack || seats.length < 2 ? 1 : 2;
      const rows = Math.ceil(seats.length / columns);
      const rank = seats.indexOf(seat);
      const [x, y, heading] = this.spot(place);
      const across = ((rank % columns) - (columns - 1) / 2) * (curled ? (onTrack ? 28 : 31) : 51);
      const down = (Math.floor(rank / columns) - (rows - 1) / 2) * (curled ? 29 : 27) + 2;
      const scale = seats.length === 1 ? 1.08 : 1;
      element.style.transform = `translate(${x + across}px, ${y + down}px) scale(${scale})`;
      element.classList.toggle("small", curled);
      element.classList.toggle("leftwards", heading > 90);
      element.classList.toggle("several", own.length > 1);
      setText(one(".count text", element), String(own.length));
    }
  }
}
