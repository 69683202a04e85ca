const refreshEvery = 5000;
const patience = 10000;

const byId = (id) => document.getElementById(id);
let query = location.search; // what the page was last asked for
let heardAt = Date.now();
let latest = null; // the request under way, which any earlier one gives way to

// morph changes only what differs, so that what is open, selected or focused stays so.
function morph(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  const unused = [...node.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const i = unused.findIndex((old) => old.nodeName === child.nodeName && old.id === child.id);
    return [i < 0 ? child : unused.splice(i, 1)[0], child];
  });
  for (const old of unused) old.remove();
  pairs.forEach(([kept, child], i) => {
    if (node.childNodes[i] !== kept) node.insertBefore(kept, node.childNodes[i] ?? null);
    if (kept !== child) morph(kept, child);
  });
}

// inPlace keeps what is being read where it is on the screen. At the top of the page, that is the verdict.
function inPlace(change) {
  const candidates = [".letter[open] form", "[open]", "li[id], .letter", "section"].flatMap((selector) => [...document.querySelectorAll(selector)]);
  const anchors = candidates.map((element) => [element, element.getBoundingClientRect()])
    .filter(([, box]) => box.bottom > 0 && box.top < innerHeight && box.height > 0);
  const scrolled = scrollY > 0;
  change();
  const [anchor, before] = anchors.find(([element]) => element.isConnected) ?? [];
  if (scrolled && anchor) scrollBy(0, anchor.getBoundingClientRect().top - before.top);
}

function show(page) {
  heardAt = Date.now();
  document.title = page.title;
  inPlace(() => {
    byId("stale").hidden = true;
    for (const id of ["updated", "main"]) morph(byId(id), page.getElementById(id));
  });
}

function disableButtons() {
  for (const button of document.querySelectorAll("button")) button.disabled = true;
}

function showAge() {
  const seconds = Math.round((Date.now() - heardAt) / 1000);
  const age = seconds < 90 ? `${seconds} s` : seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
  byId("stale").textContent = `What you see is ${age} old.`;
}

function showFailure(reason) {
  const headline = reason ? "lull reports an error" : "lull is not answering";
  const problem = document.createElement("li");
  problem.textContent = reason || "It has stopped, or this device cannot reach it. The page keeps trying.";
  document.title = `${headline} · lull`;
  inPlace(() => {
    byId("verdict").className = "card bad";
    document.querySelector("h1").textContent = headline;
    byId("problems").replaceChildren(problem);
    byId("platforms").replaceChildren();
    byId("stale").hidden = false;
    showAge();
    disableButtons();
  });
}

async function load(path, { method = "GET", turnsPage = false } = {}) {
  const mine = latest = {};
  // The page's own address may hold a password, which fetch refuses.
  const answer = await fetch(location.origin + path, { method, signal: AbortSignal.timeout(patience) })
    .then(async (response) => ({ response, text: await response.text() }))
    .catch(() => null);
  if (latest !== mine) return;
  latest = null;
  if (!answer) return showFailure("");
  const page = new DOMParser().parseFromString(answer.text, "text/html");
  if (!answer.response.ok || !page.getElementById("verdict")) return showFailure(page.body.textContent.trim() || answer.response.statusText);
  query = new URL(answer.response.url).search;
  rememberPage(turnsPage);
  show(page);
}

// A reload keeps the pages of letters and tasks, and Back returns to the one before, but an outcome is told only once.
function rememberPage(turned = false) {
  const defaults = { page: 1, tasks: 1, paused: 0 };
  const kept = [...new URLSearchParams(query)].filter(([name, value]) => value > defaults[name]);
  const search = kept.length > 0 ? `?${new URLSearchParams(kept)}` : "";
  if (location.search === search) return;
  if (turned) history.pushState(null, "", "/" + search);
  else history.replaceState(null, "", "/" + search);
}

const refresh = () => load("/" + query);

document.addEventListener("click", async (event) => {
  const control = event.target.closest("button, a.here");
  if (!control) return;
  event.preventDefault();
  if (control.matches("a")) {
    const turnsPage = control.rel !== "";
    const section = control.closest("section");
    await load(control.getAttribute("href"), { turnsPage });
    if (turnsPage && section.getBoundingClientRect().top < 0) section.scrollIntoView();
    return;
  }
  // By the second click of a double one, another button may be in the same place.
  if (event.detail > 1 || control.dataset.confirm && !confirm(control.dataset.confirm)) return;
  disableButtons();
  await load(control.getAttribute("formaction"), { method: "POST" });
});

addEventListener("popstate", () => {
  query = location.search;
  refresh();
});

const refreshIfSeen = () => document.hidden || latest || refresh();
document.addEventListener("visibilitychange", refreshIfSeen);
setInterval(refreshIfSeen, refreshEvery);
rememberPage();
