import { z } from 'zod';
import { text } from '../domain/common/text.js';
import { Investigation } from '../domain/investigations/investigation.js';
import { StorageState } from '../domain/page-checks/storage-state.js';
import {
  AssertElementStateInput,
  AssertPageContainsInput,
  PageText,
  ReadPageTextInput,
  Verification,
  VerifyActionInput,
} from '../domain/page-checks/verification.js';
import { ANY_ROLE, Download, type Endpoint, shopField } from './endpoint.js';
import { InvestigationRef } from './investigations.js';

const SiteRef = z.strictObject({ ...shopField, site: text(200) });

const SiteInfo = z.object({
  site: z.string(),
  sign_in_url: z.string(),
  needs_session: z.boolean(),
  session: z.object({ user_name: z.string().nullable(), saved_at: z.string() }).nullable(),
});

const look = { method: 'POST', roles: ANY_ROLE, readOnly: true } as const;

export const pageEndpoints = {
  verifyAction: {
    ...look,
    path: '/v1/verifications',
    summary: 'Look at the page where a user would notice that an action failed',
    input: VerifyActionInput.extend({
      ...shopField,
      check_id: text(100).optional().describe('Only after STILL_RUNNING: the check to wait for.'),
    }),
    output: Verification,
  },
  readPageText: {
    ...look,
    path: '/v1/pages/text',
    summary: "Read a page's visible text",
    input: ReadPageTextInput.extend(shopField),
    output: PageText,
  },
  assertPageContains: {
    ...look,
    path: '/v1/pages/contains',
    summary: 'Check that a page shows a text',
    input: AssertPageContainsInput.extend(shopField),
    output: Verification,
  },
  assertElementState: {
    ...look,
    path: '/v1/pages/state',
    summary: "Check one element's state",
    input: AssertElementStateInput.extend(shopField),
    output: Verification,
  },
  verifyInvestigation: {
    method: 'POST',
    path: '/v1/investigations/{workflow_id}/verify',
    summary: 'Look at the ticket page again. It writes no ticket',
    roles: ANY_ROLE,
    input: InvestigationRef,
    output: Investigation,
  },
  getScreenshot: {
    method: 'GET',
    path: '/v1/screenshots/{id}',
    summary: 'The screenshot of a failed check',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, id: text(100) }),
    output: Download,
  },
  listSites: {
    method: 'GET',
    path: '/v1/sites',
    summary: "The configured sites, each with this token's saved sign-in",
    roles: ANY_ROLE,
    input: z.strictObject(shopField),
    output: z.object({ items: z.array(SiteInfo) }),
  },
  saveSession: {
    method: 'POST',
    path: '/v1/sites/{site}/session',
    summary: 'Save a sign-in for this token alone. It is stored encrypted, and never given back',
    roles: ANY_ROLE,
    input: SiteRef.extend({ state: StorageState, user_name: text(200).optional() }),
    output: SiteInfo,
  },
  removeSession: {
    method: 'DELETE',
    path: '/v1/sites/{site}/session',
    summary: "Forget this token's sign-in",
    roles: ANY_ROLE,
    input: SiteRef,
    output: SiteInfo,
  },
  createConsoleLink: {
    method: 'POST',
    path: '/v1/console-links',
    summary: "A link that signs in to the console once, with this token's rights",
    roles: ANY_ROLE,
    input: z.strictObject({}),
    output: z.object({ url: z.string(), expires_at: z.string() }),
  },
} as const satisfies Record<string, Endpoint>;
