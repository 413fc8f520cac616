// Every page works without this script, which only makes them more pleasant.

// After a refusal, start at the field that needs mending.
document.querySelector(".is-invalid")?.focus();
