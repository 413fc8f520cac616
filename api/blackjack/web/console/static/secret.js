// The page that shows a new secret.

const secret = document.getElementById("secret");
const copy = document.getElementById("copy");

// Reloading this page, or going back to it, would send the form again and show the secret again.
history.replaceState(null, "", document.getElementById("onward").href);
addEventListener("pageshow", (event) => event.persisted && location.reload());

secret.addEventListener("focus", () => secret.select());
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", () =>
  navigator.clipboard.writeText(secret.value).then(
    () => copy.replaceChildren("Copied"),
    () => secret.focus(),
  ),
);
