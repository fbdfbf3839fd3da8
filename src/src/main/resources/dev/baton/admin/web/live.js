// Fetches the page anew each second, also in a hidden tab, whose title is still seen. The server has escaped all of it.
"use strict";

const INTERVAL_MS = 1000;
const TIMEOUT_MS = 4000;
const main = document.querySelector("main");
let answered = Date.now();

// Changes only what differs, so that text which someone has selected stays selected while all else moves on.
function update(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) {
      node.data = wanted.data;
    }
    return;
  }
  node.getAttributeNames().filter(name => !wanted.hasAttribute(name)).forEach(name => node.removeAttribute(name));
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) {
      node.setAttribute(name, value);
    }
  }
  const unused = [...node.childNodes];
  const children = [...wanted.childNodes].map(child => {
    const at = unused.findIndex(old => old.nodeName === child.nodeName && old.id === child.id);
    if (at < 0) {
      return child;
    }
    const [old] = unused.splice(at, 1);
    update(old, child);
    return old;
  });
  unused.forEach(old => old.remove());
  children.forEach((child, at) => child === node.childNodes[at] || node.insertBefore(child, node.childNodes[at] ?? null));
}

function showLost(lost) {
  document.getElementById("lost").hidden = !lost;
  document.body.classList.toggle("stale", lost);
  if (lost) {
    document.title = "no answer · baton";
    document.getElementById("counts")?.remove();
    for (const badge of main.querySelectorAll(".badge")) {
      badge.className = "badge bad";
      badge.textContent = "unknown";
    }
  }
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  update(main, page.querySelector("main"));
  document.title = page.title;
  answered = Date.now();
  document.getElementById("updated").textContent = "Updated " + new Date().toLocaleTimeString();
}

async function follow() {
  await refresh().then(() => showLost(false), () => showLost(true));
  setTimeout(follow, INTERVAL_MS);
}

// After a sleep, or when the browser has slowed a hidden tab down, what is shown is old until the next answer.
function showAge() {
  if (!document.hidden && Date.now() - answered > INTERVAL_MS + TIMEOUT_MS) {
    showLost(true);
  }
}

setTimeout(follow, INTERVAL_MS);
setInterval(showAge, INTERVAL_MS);
document.addEventListener("visibilitychange", showAge);
