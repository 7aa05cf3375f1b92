// Every page works without this script. It keeps a decision's draft, and spares some trips to the server.

const DRAFTS = 'shipwatch draft ';
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const ticksIn = (element) => all('.tick input', element);

/** Ticks are kept by investigation, so that a sweep's page and a batch's own share them. */
function keepDraft(form) {
  const keyOf = (subject) => `${DRAFTS}${form.dataset.drafter} ${subject}`;
  const read = (subject) => JSON.parse(localStorage.getItem(keyOf(subject)) ?? '{}');
  const write = (subject, change) =>
    localStorage.setItem(keyOf(subject), JSON.stringify({ ...read(subject), ...change }));
  const note = form.elements.note;

  for (const subject of JSON.parse(form.dataset.spentDrafts)) localStorage.removeItem(keyOf(subject));
  if (!note) return;

  function restore() {
    note.value = read(note.dataset.subject).note ?? note.value;
    for (const box of ticksIn(form)) {
      const { unticked } = read(box.name);
      if (unticked) box.checked = !unticked.includes(box.value) && !('changed' in box.dataset);
    }
    showTallies();
  }

  function save() {
    write(note.dataset.subject, { note: note.value });
    for (const name of new Set(ticksIn(form).map((box) => box.name))) {
      const unticked = ticksIn(form).filter((box) => box.name === name && !box.checked);
      write(name, { unticked: unticked.map((box) => box.value) });
    }
  }

  restore();
  // Going Back may bring the page out of the browser's memory, and another tab may hold the same report.
  addEventListener('pageshow', restore);
  addEventListener('storage', restore);
  form.addEventListener('input', save);

  // Only now that the draft is known to be kept may a button leave the page without sending the form.
  for (const button of all('[data-goes-to]', form)) {
    button.addEventListener('click', (event) => {
      event.preventDefault();
      location.assign(button.dataset.goesTo);
    });
  }
}

function showTallies() {
  for (const tally of all('[data-tally]')) {
    const boxes = ticksIn(tally.closest('[data-ticks]'));
    tally.textContent = `${boxes.filter((box) => box.checked).length} / ${boxes.length}`;
    tally.parentElement.hidden = false;
  }
}

function tickTogether(form) {
  form.addEventListener('input', showTallies);
  for (const button of all('[name=tick], [name=untick]', form)) {
    button.addEventListener('click', (event) => {
      event.preventDefault();
      for (const box of ticksIn(button.closest('[data-ticks]')))
        box.checked = button.name === 'tick' && !('changed' in box.dataset);
      form.dispatchEvent(new Event('input'));
    });
  }
}

const DOUBLE_CLICK_MS = 1500;

/** The server answers a repeat with its first answer, but only one that reaches the same process. */
function ignoreDoubleClicks() {
  let sentAt = Number.NEGATIVE_INFINITY;
  addEventListener('submit', (event) => {
    if (event.submitter?.formMethod === 'dialog') return;
    if (event.timeStamp - sentAt < DOUBLE_CLICK_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

function forgetDrafts() {
  for (const key of Object.keys(localStorage)) if (key.startsWith(DRAFTS)) localStorage.removeItem(key);
}

function suggestZone(select) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (![...select.options].some(({ value }) => value === timeZone)) select.add(new Option(timeZone));
  select.value ||= timeZone;
}

ignoreDoubleClicks();
for (const select of all('[data-suggests-zone] [name=time_zone]')) suggestZone(select);
for (const button of all('[data-forgets-drafts]')) button.addEventListener('click', forgetDrafts);
for (const form of all('[data-drafter]')) {
  tickTogether(form);
  keepDraft(form);
}
