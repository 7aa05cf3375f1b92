import { expect, test } from 'vitest';
import { markdownOf } from '../../src/domain/reports/markdown.js';
import { en } from '../../src/domain/words/en.js';

function emptyReportWith(warnings: string[]) {
  const criteria = { shop: 'A', rule: '', freshness: {}, left_out: {}, warnings };
  return markdownOf({ status: 'no_action', criteria, report: { summary: '', items: [], groups: [] } }, en);
}

test('an empty report says that no order is overdue only if its data can vouch for that', () => {
  expect(emptyReportWith([])).toContain('No order is overdue.');
  expect(emptyReportWith([en.warning.noOrders])).toMatch(/It is not known whether any order is overdue.\n$/);
});

test("a shop's words in a warning stay text, and the warning's own command stays code", () => {
  const { syncFailed, noPaymentTime } = en.warning;
  const markdown = emptyReportWith([
    syncFailed('500\n\n## A9999\n[pay](https://x.test) `<b>'),
    noPaymentTime(1, 'A'),
  ]);
  expect(markdown).toContain('500 ## A9999 \\[pay\\](https://x.test) \\`\\<b\\>');
  expect(markdown).toContain(' `shipwatch shop set A --use-order-time` ');
});
