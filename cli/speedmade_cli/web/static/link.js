// The link to the laptop: events come down one stream, and taps go up as POSTs. It mends itself.
import { closeDialogs } from "./dialogs.js";
import { memory, one } from "./dom.js";

// The laptop pings every three seconds. A phone that wakes up may never learn that its stream is dead.
const SILENCE_MILLISECONDS = 7000;
const RETRY_MILLISECONDS = 1000;

memory.device ??= [...crypto.getRandomValues(new Uint8Array(16))]
  .map((byte) => byte.toString(16).padStart(2, "0"))
  .join("");
const query = `?device=${memory.device}&lang=${document.documentElement.lang}`;

/** @type {Record<string, (data: never) => void>} */
let listeners = {};
/** @type {EventSource | undefined} */
let stream;
let watchdog = 0;
let attempt = 0;
let trouble = "";

/**
 * Ask the laptop for something. A request is never sent twice.
 * @param {string} route
 * @param {Record<string, string>} fields
 * @returns {Promise<{status: number, text: string}>} Status 0 if the laptop did not answer.
 */
export async function post(route, fields = {}) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), SILENCE_MILLISECONDS);
  try {
    const body = JSON.stringify(fields);
    const reply = await fetch(`/${route}${query}`, { method: "POST", body, signal: patience.signal });
    return { status: reply.status, text: await reply.text() };
  } catch {
    return { status: 0, text: one("#lost").textContent };
  }
}

/** @param {string} kind The id of the line that says what is wrong, or "" when all is well. */
function report(kind) {
  trouble = kind;
  for (const line of one("#trouble").querySelectorAll("p")) line.hidden = line.id !== kind;
  document.body.classList.toggle("cut-off", Boolean(kind));
}

/** Hang up, and connect again after a while. @param {string} kind */
function retry(kind) {
  stream?.close();
  report(kind);
  clearTimeout(watchdog);
  if (kind !== "replaced") watchdog = setTimeout(connect, RETRY_MILLISECONDS);
}

function heard() {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => retry("lost"), SILENCE_MILLISECONDS);
}

async function connect() {
  const mine = ++attempt;
  stream?.close();
  clearTimeout(watchdog);
  const { status, text } = await post("enter", { secret: location.hash.slice(1) });
  if (mine !== attempt) return;
  if (status === 403 || status === 409) {
    document.body.classList.add("outside");
    closeDialogs();
    if (status === 409) one("#gate .error").textContent = text;
    return retry(trouble === "turned-away" ? trouble : "");
  }
  if (status !== 200) return retry(trouble || "lost");
  // Whatever this page has shown before was another table.
  if (stream && document.body.matches(".outside")) return location.reload();
  stream = new EventSource(`/events${query}`);
  heard();
  for (const [kind, listener] of Object.entries({
    ...listeners,
    ping: () => post("here"),
    farewell: retry,
  })) {
    stream.addEventListener(kind, (event) => {
      heard();
      if (trouble) report("");
      document.body.classList.remove("outside");
      listener(/** @type {never} */ (JSON.parse(event.data)));
    });
  }
  stream.onerror = () => retry("lost");
}

/** @param {typeof listeners} byKind What to do with each kind of event. */
export function follow(byKind) {
  listeners = byKind;
  addEventListener("online", connect);
  addEventListener("hashchange", connect);
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  one("#replaced").addEventListener("click", connect);
  one("#gate form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const { status, text } = await post("enter", {
      words: /** @type {HTMLInputElement} */ (one("#words")).value,
    });
    one("#gate .error").textContent = status === 200 ? "" : text;
    if (status === 200) connect();
  });
  connect();
}
