// Fetches the channels anew each second. The server has drawn and escaped them.
"use strict";

const INTERVAL_MS = 1000;
const TIMEOUT_MS = 5000;
const main = document.querySelector("main");
const updated = document.getElementById("updated");

function showLost(lost) {
  document.getElementById("lost").hidden = !lost;
  document.body.classList.toggle("stale", lost);
}

async function refresh() {
  const response = await fetch("channels", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  const channels = await response.text();
  const selection = getSelection();
  // Someone may be copying an error.
  if (!selection.isCollapsed && selection.containsNode(main, true)) {
    updated.textContent = "Held while text is selected";
  } else {
    main.innerHTML = channels;
    updated.textContent = "Updated " + new Date().toLocaleTimeString();
  }
}

async function follow() {
  if (!document.hidden) {
    await refresh().then(() => showLost(false), () => showLost(true));
  }
  setTimeout(follow, INTERVAL_MS);
}

setTimeout(follow, INTERVAL_MS);
