// The buttons that the laptop sends, and the sheets that they open.
import { toast } from "./alerts.js";
import { showDialog } from "./dialogs.js";
import { memory, one, patch } from "./dom.js";
import { post } from "./link.js";
import { justWatch, openForm, seating } from "./seating.js";
import { startle } from "./taps.js";

/** @type {HTMLDialogElement} */
const sheet = one("#sheet");

/** @type {Record<string, string>} */
let sheets = {};
let invitation = "";
let openSheet = "";
/** @type {string | null} */
let lastUrgent = null;

/** @param {string} route @param {Record<string, string>} fields */
async function ask(route, fields) {
  const { status, text } = await post(route, fields);
  if (status !== 200) toast(text);
}

/** @param {string} answer */
export function give(answer) {
  ask("answer", { answer });
}

/** @param {string} markup */
export function showInvitation(markup) {
  invitation = markup;
  patch(one("#join"), markup);
  if (sheet.open && openSheet === "invite") bringUp("invite");
}

/** @param {import("./live.js").Table} table */
export function updateSheets(table) {
  const before = markupOf(openSheet);
  sheets = table.sheets;
  if (table.urgent && table.urgent !== lastUrgent) {
    startle();
    bringUp(table.urgent);
  } else if (sheet.open && markupOf(openSheet) !== before) {
    startle();
    if (markupOf(openSheet)) patch(one("#sheet-body"), markupOf(openSheet));
    else sheet.close();
  }
  lastUrgent = table.urgent;
}

/** Show why the laptop would not do something, where the person is looking. @param {string} text */
export function showRefusal(text) {
  if (seating.open) one(".error", seating).textContent = text;
  else toast(text);
}

/** @param {string} name */
function markupOf(name) {
  return name === "invite" ? invitation : sheets[name];
}

/** @param {string} name */
function bringUp(name) {
  if (!markupOf(name)) return;
  openSheet = name;
  patch(one("#sheet-body"), markupOf(name));
  showDialog(sheet);
  sheet.scrollTop = 0;
}

addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const { answer, claim, change, sheet: wanted, language } = target.closest("button")?.dataset ?? {};
  const closes = (answer ?? claim) !== undefined || target === sheet || target.closest(".close");
  if (closes) target.closest("dialog")?.close();
  if (answer) give(answer);
  if (claim !== undefined) ask("claim", { name: claim });
  if (wanted === "sit" || change) openForm(change);
  else if (wanted) bringUp(wanted);
  if (target.closest(".watch")) justWatch();
  if (language) {
    memory.language = language;
    location.search = `?lang=${language}`;
  }
});
