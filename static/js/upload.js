// An upload carries only a file's name, so a folder's files are sent with their paths beside them.
const isHidden = (file) =>
  file.webkitRelativePath
    .split("/")
    .slice(1)
    .some((step) => step.startsWith("."));

addEventListener("htmx:configRequest", (event) => {
  const field = event.detail.elt.querySelector?.(":scope > label > [webkitdirectory]");
  if (!field) return;
  const files = [...field.files].filter((file) => !isHidden(file));
  const most = Number(field.dataset.mostFiles);
  field.setCustomValidity(
    files.length > most ? `This folder has over ${most} files. Choose one inside it, or zip it.` : "",
  );
  if (!field.reportValidity()) {
    event.preventDefault();
    field.addEventListener("click", () => field.setCustomValidity(""), { once: true });
    return;
  }
  const { formData } = event.detail;
  formData.delete("files");
  for (const file of files) {
    formData.append("files", file);
    formData.append("paths", file.webkitRelativePath);
  }
});
