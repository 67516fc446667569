export default function ({ data, parentElement }) {
  const form = parentElement.querySelector("form");
  const { name, password, reveal, credited } = form.elements;
  const button = form.querySelector("button");
  const problem = form.querySelector(".problem");

  button.textContent = data.button;
  form.querySelector(".consent").hidden = !data.joining;
  name.maxLength = data.longestName;
  if (data.name) {
    name.value = data.name;
    name.readOnly = true;
  }
  password.autocomplete = data.isNew ? "new-password" : "current-password";
  if (data.isNew) {
    password.minLength = data.shortestPassword;
    form.querySelector(".hint").textContent = `At least ${data.shortestPassword} characters`;
  }
  if (document.activeElement === document.body) (data.name ? password : name).focus();
  reveal.onchange = () => (password.type = reveal.checked ? "text" : "password");

  form.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    problem.textContent = "";
    try {
      const response = await fetch(data.url, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({
          name: name.value,
          password: password.value,
          link: data.link,
          credited: credited.checked,
        }),
      });
      // A full load, because the portal reads the cookie only when it connects.
      if (response.ok) return location.replace(data.destination);
      problem.textContent = (await response.json()).error;
    } catch {
      problem.textContent = "The portal could not be reached. Please try again.";
    }
    button.disabled = false;
  };
}
