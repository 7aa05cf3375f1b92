import { expect, test } from 'vitest';
import { nextStep } from '../../src/domain/investigations/investigation.js';

test('unverified tickets are blamed on the page only if it was seen, and the command is whole', () => {
  const unverified = { workflow_id: 'inv-A-1', status: 'unverified', auto_resume: false } as const;
  const [unseen, seen] = [{ code: 'no_browser' }, null].map((reason) => nextStep({ ...unverified, reason }));
  expect(unseen).toMatch(/could not look.*`shipwatch verify inv-A-1`/);
  expect(unseen).not.toContain('did not confirm');
  expect(seen).toMatch(/did not confirm.*`shipwatch verify inv-A-1`/);
});
