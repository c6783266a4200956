// Live preview, drafts and attachments for the journal's editor.
const form = document.getElementById("editor");
const text = form.elements.body;
const say = (message) => (document.getElementById("editor-status").textContent = message);
let timer, isUnsent = false, isSending = false;

function fields() {
  return new URLSearchParams(new FormData(form));
}

// One request at a time, so that an older draft never lands on a newer one.
async function send() {
  if (isSending || !isUnsent) return;
  [isSending, isUnsent] = [true, false];
  let pause = 0;
  try {
    const response = await fetch(form.dataset.draft, { method: "POST", body: fields(), redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    document.getElementById("preview").innerHTML = await response.text();
    if (!isUnsent) say("Draft kept");
  } catch {
    [isUnsent, pause] = [true, 3000];
    say("Not kept yet: the site does not answer. Leave this tab open.");
  }
  isSending = false;
  setTimeout(send, pause);
}

function changed() {
  isUnsent = true;
  say("…");
  timer ??= setTimeout(() => ((timer = undefined), send()), 400);
}

async function attach(files) {
  for (const file of files) {
    say(`Sending ${file.name}…`);
    const body = new FormData();
    body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    body.set("file", file);
    const answer = await fetch(form.dataset.attach, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ detail: "It could not be sent." }));
    if (!answer.markdown) return say(`${file.name}: ${answer.detail}`);
    text.setRangeText(`\n${answer.markdown}\n`, text.selectionEnd, text.selectionEnd, "end");
    changed();
  }
}

function takeFiles(event, carrier) {
  // A spreadsheet puts both text and a picture of it on the clipboard.
  if (!carrier.files.length || (event.type === "paste" && carrier.getData("text/plain"))) return;
  event.preventDefault();
  attach([...carrier.files]);
}

form.addEventListener("input", (event) => event.target.name && changed());
form.addEventListener("submit", () => (isUnsent = false));
text.addEventListener("paste", (event) => takeFiles(event, event.clipboardData));
text.addEventListener("drop", (event) => takeFiles(event, event.dataTransfer));
document.getElementById("attach").addEventListener("change", ({ target }) => {
  attach([...target.files]);
  target.value = "";
});
// The last keystrokes go with the closing tab. If the browser will not carry them, it asks before it closes.
window.addEventListener("beforeunload", (event) => {
  if (isUnsent && !(navigator.onLine && navigator.sendBeacon(form.dataset.draft, fields()))) event.preventDefault();
});
document.addEventListener("visibilitychange", () => {
  if (document.hidden && isUnsent) navigator.sendBeacon(form.dataset.draft, fields());
});
