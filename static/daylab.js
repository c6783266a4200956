// Shows the chosen file's name in its drop zone.
document.addEventListener("change", ({ target }) => {
  const label = target.closest(".drop")?.querySelector("[data-chosen]");
  if (!label || !target.files.length) return;
  label.textContent = target.files[0].name;
  target.setCustomValidity(target.files[0].size > (target.dataset.maxBytes ?? Infinity) ? "This file is too large." : "");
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

// A large upload shows how far it has come. A refusal is a page that only a plain submission can show.
document.querySelector("[data-shows-progress]")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target, bar = form.querySelector("progress"), request = new XMLHttpRequest();
  form.querySelector("button").disabled = true;
  bar.hidden = false;
  request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
  request.upload.onload = () => bar.removeAttribute("value");
  request.onloadend = () => (request.status === 204 ? location.assign(form.dataset.showsProgress) : form.submit());
  request.open("POST", form.action);
  request.setRequestHeader("X-Requested-With", "XMLHttpRequest");
  request.send(new FormData(form));
});

// A new learner's days turn over where they are.
document.cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; samesite=lax; max-age=31536000`;
