// What a device is for: the form for taking a seat, the people whom it remembers, and just watching.
import { closeDialogs, showDialog } from "./dialogs.js";
import { memory, one, patch } from "./dom.js";
import { post } from "./link.js";
import { startle } from "./taps.js";

/**
 * @typedef {import("./live.js").Table} Table
 * @typedef {{name: string, colour: string}} Person
 */

const MOST_REMEMBERED = 6;
const wide = matchMedia("(min-width: 900px) and (min-height: 500px) and (orientation: landscape)");

/** @type {HTMLDialogElement} */
export const seating = one("#sit");
/** @type {HTMLInputElement} */
const nameField = one("#name");
const colourFields = [...one("fieldset").querySelectorAll("input")];

/** @type {Table | undefined} */
let seatedAt;
let greeted = false;
/** The form opened by itself, and nobody has touched it. */
let unasked = false;
/** @type {Person | undefined} The one whose name or colour the form changes. */
let changing;

/** @returns {Person[]} */
function remembered() {
  const colours = memory.colour?.split("\n") ?? [];
  const names = memory.name ? memory.name.split("\n") : [];
  return names.map((name, n) => ({ name, colour: colours[n] }));
}

/** @param {Person[]} people @param {Person[]} others */
function without(people, others) {
  return people.filter(({ name }) => !others.some((other) => other.name === name));
}

/** @param {Table} next */
export function updateSeating(next) {
  const before = seatedAt?.mine ?? [];
  seatedAt = next;
  if (next.mine.length) {
    const renamed = changing && without(next.mine, before).length ? [changing] : [];
    const people = [...next.mine, ...without(remembered(), [...next.mine, ...renamed])].slice(
      0,
      MOST_REMEMBERED,
    );
    memory.name = people.map(({ name }) => name).join("\n");
    memory.colour = people.map(({ colour }) => colour).join("\n");
    memory.watching = "";
  }
  const arrived = without(next.mine, before).length > 0;
  const moreToCome = !(changing || nameField.value) && without(remembered(), next.mine).length > 0;
  const inTheWay = next.stage !== "lobby" && (unasked || changing);
  if (seating.open && ((arrived && !moreToCome) || inTheWay || !next.maySit)) {
    if (!arrived) startle();
    seating.close();
  }
  if (seating.open) refreshForm();
  if (!greeted && next.maySit && !(next.mine.length || memory.watching)) {
    if (wide.matches) showDialog(one("#welcome"));
    else if (next.stage === "lobby") openForm();
    unasked = true;
  }
  greeted ||= next.stage !== "opening";
  chooseSize();
}

/** Whether this device is there to be looked at by everyone. */
export function isWatching() {
  return Boolean(memory.watching) || (seatedAt?.maySit === false && !seatedAt.mine.length);
}

function chooseSize() {
  document.documentElement.classList.toggle("big", wide.matches && isWatching());
}

export function justWatch() {
  memory.watching = "yes";
  closeDialogs();
  chooseSize();
}

/** @param {string} [who] The person to change. Without one, the form seats a new one. */
export function openForm(who) {
  const mine = seatedAt?.mine ?? [];
  const own = mine.find(({ name }) => name === who);
  const regulars = without(remembered(), mine);
  const known = own ?? (regulars.length === 1 && !mine.length ? regulars[0] : undefined);
  changing = own;
  unasked = false;
  seating.className = own ? "changing" : mine.length ? "adding" : "";
  nameField.value = known?.name ?? "";
  for (const field of colourFields) field.checked = field.value === known?.colour;
  one("#get-up").dataset.answer = own?.leave ?? "";
  one(".error", seating).textContent = "";
  refreshForm();
  // A remembered name needs no keyboard in the way.
  one(".main", seating).toggleAttribute("autofocus", Boolean(known ?? regulars.length));
  showDialog(seating);
}

function chosenColour() {
  return colourFields.find((field) => field.checked)?.value ?? "";
}

function refreshForm() {
  const typed = nameField.value.trim();
  for (const field of colourFields) {
    field.disabled = field.value !== changing?.colour && Boolean(seatedAt?.taken.includes(field.value));
    field.checked &&= !field.disabled;
  }
  const free = colourFields.find((field) => !field.disabled);
  if (free && !chosenColour()) free.checked = true;
  const initial = /^[a-z]/i.exec(typed)?.[0].toUpperCase() ?? "";
  for (const letter of seating.querySelectorAll(".letter")) letter.textContent = initial;

  patch(one("#claims"), changing ? "" : (seatedAt?.claims ?? ""));
  for (const button of one("#claims").querySelectorAll("button")) {
    button.classList.toggle("named", button.dataset.claim?.toLowerCase() === typed.toLowerCase());
  }
  const regulars = changing ? [] : remembered().filter(({ name }) => name !== typed);
  const buttons = regulars.map(({ name, colour }) => {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", textContent: name, className: colour });
    // One who has sat down keeps her place in the row, so that nothing moves under a finger.
    button.disabled = Boolean(seatedAt?.mine.some((person) => person.name === name));
    button.dataset.regular = name;
    return button.outerHTML;
  });
  patch(one("#regulars"), without(regulars, seatedAt?.mine ?? []).length ? buttons.join("") : "");
}

/** @param {string} name @param {string} colour */
async function sit(name, colour) {
  const { status, text } = await post("sit", { name, colour, before: changing?.name ?? "" });
  one(".error", seating).textContent = status === 200 ? "" : text;
  if (status === 200 && name.trim() === changing?.name) seating.close();
}

if (new URLSearchParams(location.search).has("screen")) memory.watching = "yes";
addEventListener("resize", chooseSize);
seating.addEventListener("input", () => {
  unasked = false;
  refreshForm();
});
one("#regulars").addEventListener("click", (event) => {
  const wanted = /** @type {HTMLElement} */ (event.target).dataset.regular;
  const person = remembered().find(({ name }) => name === wanted);
  if (person) sit(person.name, seatedAt?.taken.includes(person.colour) ? "" : person.colour);
});
one("form", seating).addEventListener("submit", (event) => {
  event.preventDefault();
  sit(nameField.value, chosenColour());
});
