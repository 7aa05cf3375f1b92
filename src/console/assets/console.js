// Every page works without its scripts. This one spares some slips and some typing.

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
  for (const storage of [localStorage, sessionStorage])
    for (const key of Object.keys(storage)) if (key.startsWith('shipwatch ')) storage.removeItem(key);
}

function suggestZone(select) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (![...select.options].some(({ value }) => value === timeZone)) select.add(new Option(timeZone));
  select.value ||= timeZone;
}

ignoreDoubleClicks();
document.querySelectorAll('[data-suggests-zone] [name=time_zone]').forEach(suggestZone);
document.querySelector('[data-forgets-drafts]')?.addEventListener('click', forgetDrafts);
