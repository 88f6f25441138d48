// Shows a menu in a closed shadow root while a password field has the focus, as password managers do.

function showMenu() {
  const host = document.createElement("password-menu");
  const frame = document.createElement("iframe");
  frame.src = chrome.runtime.getURL("menu.html");
  frame.addEventListener("load", () => host.setAttribute("loaded", ""));
  host.attachShadow({ mode: "closed" }).append(frame);
  document.body.append(host);
}

addEventListener("focusin", (event) => {
  if (event.target.type === "password") showMenu();
});
addEventListener("focusout", () => document.querySelector("password-menu")?.remove());
if (location.search === "?banner") showMenu();
