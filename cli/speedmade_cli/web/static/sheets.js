// The buttons that the laptop sends, the sheets that they open, and the form for taking a seat.
import { toast } from "./alerts.js";
import { memory, one, patch } from "./dom.js";
import { post } from "./link.js";
import { startle } from "./taps.js";

/** @typedef {import("./live.js").Table} Table */

/** @type {HTMLDialogElement} */
const sheet = one("#sheet");
/** @type {HTMLDialogElement} */
const seating = one("#sit");
/** @type {HTMLInputElement} */
const nameField = one("#name");
const colourFields = [...one("fieldset").querySelectorAll("input")];

/** @type {Table | undefined} */
let table;
let openSheet = "";
let invited = false;

/** @param {string} answer */
export async function give(answer) {
  const { status, text } = await post("answer", { answer });
  if (status !== 200) toast(text);
  return status === 200;
}

/** @param {Table} next */
export function updateSheets(next) {
  const before = table;
  table = next;
  if (next.pressing && next.pressing !== before?.pressing) {
    startle();
    bringUp(next.pressing);
  } else if (sheet.open && next.sheets[openSheet]) patch(one("#sheet-body"), next.sheets[openSheet]);
  else sheet.close();

  const arrived = next.mine.find((name) => !before?.mine.includes(name));
  if (seating.open && arrived) {
    if (next.mine.length === 1) Object.assign(memory, { name: arrived, colour: chosenColour() });
    seating.close();
  }
  if (!next.maySit) seating.close();
  offerColours();
  if (!invited && next.stage === "lobby" && next.maySit && !next.mine.length) bringUp("sit");
  invited ||= next.stage !== "opening";
}

/** Show why the laptop would not do something, where the person is looking. @param {string} text */
export function showRefusal(text) {
  if (seating.open) one(".error", seating).textContent = text;
  else toast(text);
}

/** @param {string} name */
function bringUp(name) {
  if (name === "sit") {
    sheet.close();
    nameField.value = table?.mine.length ? "" : (memory.name ?? "");
    for (const field of colourFields) field.checked = field.value === memory.colour;
    one(".error", seating).textContent = "";
    offerColours();
    // A remembered name needs no keyboard in the way.
    one("form > button", seating).toggleAttribute("autofocus", Boolean(nameField.value));
    seating.showModal();
  } else if (table?.sheets[name]) {
    openSheet = name;
    patch(one("#sheet-body"), table.sheets[name]);
    if (!sheet.open) sheet.showModal();
    sheet.scrollTop = 0;
  }
}

function chosenColour() {
  return colourFields.find((field) => field.checked)?.value ?? "";
}

function offerColours() {
  for (const field of colourFields) {
    field.disabled = Boolean(table?.taken.includes(field.value));
    field.checked &&= !field.disabled;
  }
  const free = colourFields.find((field) => !field.disabled);
  if (free && !chosenColour()) free.checked = true;
  const initial = /^[a-z]/i.exec(nameField.value.trim())?.[0].toUpperCase() ?? "";
  for (const letter of seating.querySelectorAll(".letter")) letter.textContent = initial;
}

nameField.addEventListener("input", offerColours);
one("form", seating).addEventListener("submit", async (event) => {
  event.preventDefault();
  const { status, text } = await post("sit", { name: nameField.value, colour: chosenColour() });
  if (status !== 200) showRefusal(text);
  else if (table?.mine.includes(nameField.value.trim())) seating.close();
});
addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const { answer, sheet: wanted, language } = target.closest("button")?.dataset ?? {};
  if (answer !== undefined || target === sheet || target.closest(".close")) target.closest("dialog")?.close();
  if (answer) give(answer);
  if (wanted) bringUp(wanted);
  if (language) {
    memory.language = language;
    location.search = `?lang=${language}`;
  }
});
