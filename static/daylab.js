// Shows the chosen file's name in its drop zone.
document.addEventListener("change", ({ target }) => {
  const label = target.closest(".drop")?.querySelector("[data-chosen]");
  if (label && target.files.length) label.textContent = target.files[0].name;
});

// A second click while a form is on its way sends nothing. Coming back to the page lifts that.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
  setTimeout(() => (event.target.ariaBusy = null), 5000);
});
window.addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});
