// One dialog is open at a time. The back gesture closes it, and does not leave the game.

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {HTMLDialogElement} dialog */
export function showDialog(dialog) {
  if (dialog.open) return;
  closeDialogs();
  dialog.showModal();
}

/** Going back only takes away this extra entry of the history. A browser honours it after a tap. */
function holdBack() {
  if (!history.state) history.pushState("playing", "");
}

addEventListener("click", holdBack);
addEventListener("popstate", () => {
  closeDialogs();
  holdBack();
});
