import { expect, test } from 'vitest';
import { settleDoubt } from '../../src/domain/proposals/doubt.js';

const redmine = { dropsRepeatsForMs: 0, lookedUp: true };
const zendesk = { dropsRepeatsForMs: 6000, lookedUp: true };
const webhook = { dropsRepeatsForMs: Number.POSITIVE_INFINITY, lookedUp: false };

test.each([
  [
    'with no key, an empty look-up inside the settling time proves nothing',
    redmine,
    { quietMs: 119 },
    'wait',
  ],
  ['with no key, an empty look-up after it does', redmine, { quietMs: 120 }, 'not_arrived'],
  ['a live key allows a repeat at once', zendesk, {}, 'send_again'],
  ['a lapsed key does not', zendesk, { ageMs: 6000 }, 'wait'],
  ['nobody wants it, so it is only looked for', zendesk, { wanted: false }, 'wait'],
  [
    'a webhook cannot be asked, so a person must settle it',
    webhook,
    { wanted: false, quietMs: 1e9 },
    'ask_a_person',
  ],
])('%s', (_name, desk, doubt, step) => {
  expect(settleDoubt({ ageMs: 0, quietMs: 0, settleAfterMs: 120, wanted: true, ...desk, ...doubt })).toBe(
    step,
  );
});
