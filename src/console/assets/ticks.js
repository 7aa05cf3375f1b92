// Keeps a decision's ticks and note until it is made, and ticks many at once without a trip to the server.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const ticksIn = (element) => all('.tick input', element);

/** One hidden field for each proposal, which lists what is unticked among the rows that this page does not draw. */
const undrawnIn = (element) => all('[data-undrawn]', element);

/** Ticks are kept by proposal, so that a sweep's pages and a batch's own share them. */
function keepDraft(form) {
  const keyOf = (subject) => `shipwatch draft ${form.dataset.drafter} ${subject}`;
  const read = (subject) => JSON.parse(localStorage.getItem(keyOf(subject)) ?? '{}');
  const write = (subject, change) =>
    localStorage.setItem(keyOf(subject), JSON.stringify({ ...read(subject), ...change }));
  const note = form.elements.note;
  const boxesOf = ({ dataset }) => ticksIn(form).filter((box) => box.name === dataset.proposal);

  for (const subject of JSON.parse(form.dataset.spentDrafts)) localStorage.removeItem(keyOf(subject));
  if (!note) return;

  function restore() {
    note.value = read(note.dataset.subject).note ?? note.value;
    for (const undrawn of undrawnIn(form)) {
      const { unticked } = read(undrawn.dataset.proposal);
      if (!unticked) continue;
      const boxes = boxesOf(undrawn);
      for (const box of boxes) box.checked = !unticked.includes(box.value) && !('changed' in box.dataset);
      undrawn.value = JSON.stringify(unticked.filter((id) => !boxes.some((box) => box.value === id)));
    }
    showTallies();
  }

  function save() {
    write(note.dataset.subject, { note: note.value });
    for (const undrawn of undrawnIn(form)) {
      const boxes = boxesOf(undrawn);
      const unticked = boxes.flatMap((box) => (box.checked ? [] : box.value));
      if (boxes.length > 0)
        write(undrawn.dataset.proposal, { unticked: [...JSON.parse(undrawn.value), ...unticked] });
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
    const within = tally.closest('[data-ticks]');
    const boxes = ticksIn(within);
    let [ticked, total] = [boxes.filter((box) => box.checked).length, boxes.length];
    for (const { dataset, value } of undrawnIn(within)) {
      total += Number(dataset.undrawn);
      ticked += Number(dataset.undrawn) - JSON.parse(value).length;
    }
    tally.textContent = `${ticked} / ${total}`;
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

for (const form of all('[data-drafter]')) {
  tickTogether(form);
  keepDraft(form);
}
