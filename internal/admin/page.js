const byId = (id) => document.getElementById(id);
const letterIsOpen = () => document.querySelector("details[open]") !== null;
const letterTitles = (page) => [...page.querySelectorAll("summary b")].map((b) => b.textContent).join();

function update(element, page) {
  const fresh = page.getElementById(element.id);
  const selection = getSelection();
  const beingCopied = !selection.isCollapsed && element.contains(selection.anchorNode);
  if (!beingCopied && fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}

async function refresh() {
  try {
    const response = await fetch(location.origin, { signal: AbortSignal.timeout(10000) });
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    byId("behind").hidden = !letterIsOpen() || letterTitles(page) === letterTitles(document);
    if (!letterIsOpen()) update(byId("letters"), page);
    for (const element of document.querySelectorAll("[data-live]")) update(element, page);
    document.title = page.title;
    byId("stale").hidden = true;
  } catch {
    document.title = "Not answering · lull";
    byId("stale").hidden = false;
  }
}

// The buttons are inside the letters. While one is open, what is above keeps its height, so none of them moves.
document.addEventListener("toggle", () => {
  const overview = byId("overview");
  overview.style.height = letterIsOpen() ? overview.getBoundingClientRect().height + "px" : "";
}, true);

document.addEventListener("submit", (event) => {
  if (event.submitter.matches(".drop") && !confirm("Erase this dead letter and its text?")) event.preventDefault();
});

const refreshIfSeen = () => document.hidden || refresh();
document.addEventListener("visibilitychange", refreshIfSeen);
setInterval(refreshIfSeen, 5000);

// An outcome is told once, not again on reload.
if (location.search) history.replaceState(null, "", "/");
