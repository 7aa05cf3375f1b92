// Keeps what is typed in any form, in this tab, until that form has gone through. A decision's draft is in ticks.js.

const { here, typist, unsent, page } = document.querySelector('main').dataset;

/** Holds the key of the form that was sent last, until a page shows what became of it. */
const LAST_SENT = 'shipwatch sent';

function keyOf({ elements: { _by, _from, _form } }) {
  return `shipwatch typed ${JSON.stringify([_by?.value ?? typist, _from?.value ?? here, _form?.value])}`;
}

const read = (key) => JSON.parse(sessionStorage.getItem(key) ?? '{}');
const isTick = ({ type }) => type === 'checkbox' || type === 'radio';
const fieldsNamed = (form, name) => [...form.elements].filter((field) => field.name === name);

const valuesOf = (form, name) =>
  fieldsNamed(form, name).flatMap((field) => (isTick(field) && !field.checked ? [] : field.value));

/** A field goes with the value that it was drawn with, by which the server sees a colleague's change. */
function save(form, names) {
  const typed = names.flatMap((name) => [name, `was ${name}`]).map((name) => [name, valuesOf(form, name)]);
  sessionStorage.setItem(keyOf(form), JSON.stringify({ ...read(keyOf(form)), ...Object.fromEntries(typed) }));
}

/** A value that was put back could pass for a saved one, so the form says that it is not. */
function markAsDraft(form) {
  const mark = document.querySelector('#draft-kept').content.firstElementChild.cloneNode(true);
  mark.querySelector('button').addEventListener('click', () => {
    sessionStorage.removeItem(keyOf(form));
    location.replace(here);
  });
  form.prepend(mark);
}

function restore(form) {
  let differs = false;
  for (const [name, values] of Object.entries(read(keyOf(form)))) {
    const drawn = JSON.stringify(valuesOf(form, name));
    for (const field of fieldsNamed(form, name)) {
      if (isTick(field)) field.checked = values.includes(field.value);
      else field.value = values[0] ?? field.value;
    }
    if (JSON.stringify(valuesOf(form, name)) === drawn) continue;
    differs = true;
    for (let fold = fieldsNamed(form, name)[0]; fold; fold = fold.parentElement)
      if (fold instanceof HTMLDetailsElement) fold.open = true;
  }
  if (differs) markAsDraft(form);
}

/** Drops the draft of a form that went through. One that was refused now goes by what the server has drawn. */
function settleLastSent(forms) {
  const key = sessionStorage.getItem(LAST_SENT);
  sessionStorage.removeItem(LAST_SENT);
  // A failure, a sign-in, or coming back from the browser's own error page says nothing about the form.
  const isBack = performance.getEntriesByType('navigation')[0]?.type === 'back_forward';
  if (!key || !typist || page === 'error' || isBack) return;
  const form = forms.find((each) => keyOf(each) === key);
  if (unsent === undefined) sessionStorage.removeItem(key);
  else if (form)
    save(
      form,
      Object.keys(read(key)).filter((name) => !name.startsWith('was ')),
    );
}

const forms = [...document.querySelectorAll('main form:not([data-drafter])')];
settleLastSent(forms);
for (const form of forms) {
  // Signed out, only a held form has an author.
  if (!typist && !form.elements._by) continue;
  form.addEventListener('submit', ({ submitter }) => {
    if (submitter?.formMethod !== 'dialog') sessionStorage.setItem(LAST_SENT, keyOf(form));
  });
  if (!typist) continue;
  // The browser would otherwise put back, after Back, what has already been sent.
  form.autocomplete = 'off';
  restore(form);
  form.addEventListener('input', ({ target: { name, type } }) => {
    if (name && type !== 'password' && type !== 'file') save(form, [name]);
  });
}
