import { z } from 'zod';
import { text } from '../domain/common/text.js';
import { Criteria, focusFields, periodFields } from '../domain/orders/criteria.js';
import { ClaimIssue, MAX_CLAIMED_ORDERS, OrderClaim } from '../domain/reports/claims.js';
import { ANY_ROLE, type Endpoint, shopField } from './endpoint.js';

export const agentEndpoints = {
  checkReport: {
    method: 'POST',
    path: '/v1/reports/check',
    summary: "Compare a draft report's claims with the record",
    roles: ANY_ROLE,
    readOnly: true,
    input: z.strictObject({
      ...shopField,
      ...periodFields,
      ...focusFields,
      workflow_id: text(200).optional().describe("In place of days: this investigation's frozen report."),
      orders: z.array(OrderClaim).max(MAX_CLAIMED_ORDERS),
    }),
    output: z.object({
      passed: z.boolean(),
      overdue_count: z.int(),
      issues: z.array(ClaimIssue),
      criteria: Criteria,
    }),
  },
} as const satisfies Record<string, Endpoint>;
