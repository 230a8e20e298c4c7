// What a form field holds, and whether that is what the server last gave it.
const FIELDS = "input:not([type=hidden], [type=file]), textarea, select";

export const isField = (node) => node.matches(FIELDS);
export const fieldsOf = (form) => [...form.elements].filter(isField);
export const isBox = (field) => field.type === "checkbox" || field.type === "radio";
export const stateOf = (field) => (isBox(field) ? field.checked : field.value);
export const isEdited = (field) => stateOf(field) !== givenStateOf(field);

/** The hidden field that tells the server what this one showed before it was edited. */
export const twinOf = (field) => field.form?.elements[`was_${field.name}`];

export function givenStateOf(field) {
  if (field.options) return (field.querySelector("[selected]") ?? field.options[0])?.value ?? "";
  return isBox(field) ? field.defaultChecked : field.defaultValue;
}

export function setState(field, state) {
  // Even setting the same text would move the caret.
  if (stateOf(field) !== state) field[isBox(field) ? "checked" : "value"] = state;
}
