import { z } from 'zod';
import { text } from '../domain/common/text.js';
import { ListedCheck } from '../domain/page-checks/after.js';
import { CheckTest, TestCheckInput } from '../domain/page-checks/verification.js';
import { ANY_ROLE, type Endpoint, shopField } from './endpoint.js';

export const checkEndpoints = {
  listChecks: {
    method: 'GET',
    path: '/v1/checks',
    summary: "The registry's page checks",
    roles: ANY_ROLE,
    input: z.strictObject(shopField),
    output: z.object({
      items: z.array(ListedCheck),
      warning: z.string().nullable().describe('Why the latest edit of the registry was not applied.'),
    }),
  },
  testCheck: {
    method: 'POST',
    path: '/v1/check-tests',
    summary: 'Run a page check, and prove that it can fail',
    roles: ANY_ROLE,
    readOnly: true,
    input: TestCheckInput.extend({
      ...shopField,
      check_id: text(100).optional().describe('Only after STILL_RUNNING: the test to wait for.'),
    }),
    output: CheckTest,
  },
} as const satisfies Record<string, Endpoint>;
