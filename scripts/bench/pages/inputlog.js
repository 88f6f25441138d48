// Logs the data-truth of each control that is clicked or edited, and stops links and buttons from leaving the page.
const reached = [];
for (const type of ["click", "input"]) {
  addEventListener(type, (event) => {
    const control = event.target.closest("a,button,input,select");
    if (!control) return;
    if (control.matches("a,button")) event.preventDefault();
    reached.push(control.dataset.truth ?? "a stranger");
    document.documentElement.dataset.count = reached.length;
  }, true);
}
