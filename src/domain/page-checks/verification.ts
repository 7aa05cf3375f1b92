import { z } from 'zod';

export const ElementState = z.enum(['visible', 'hidden', 'enabled', 'disabled', 'checked', 'unchecked']);
export type ElementState = z.output<typeof ElementState>;

export const Intended = z.record(z.string(), z.union([z.string().max(2000), z.number(), z.boolean()]));
export type Intended = z.output<typeof Intended>;

export const VerifyActionInput = z.strictObject({
  action: z.string().min(1).max(200),
  business_id: z.string().min(1).max(200),
  intended: Intended.optional().describe('What the user asked for, by name: {"price": 79}'),
});
export type VerifyActionInput = z.output<typeof VerifyActionInput>;

export const TestCheckInput = VerifyActionInput.extend({
  wrong_id: VerifyActionInput.shape.business_id.optional().describe('An id for which the check must fail.'),
});
export type TestCheckInput = z.output<typeof TestCheckInput>;

export const CheckTest = z.object({
  passed: z.boolean(),
  steps: z.array(
    z.object({
      step: z.enum(['as_written', 'wrong_value', 'wrong_id']),
      ok: z.boolean(),
      detail: z.string(),
    }),
  ),
});
export type CheckTest = z.output<typeof CheckTest>;

const Selector = z.string().min(1).max(500);
const page = {
  site: z.string().min(1).max(200),
  path: z.string().min(1).max(2000),
  ready: Selector.optional().describe('CSS that proves the right page has loaded'),
  timeout_seconds: z.number().positive().max(20).optional(),
};

export const ReadPageTextInput = z.strictObject({
  ...page,
  selector: Selector.optional(),
  max_chars: z.int().min(1).max(20_000).optional(),
});
export type ReadPageTextInput = z.output<typeof ReadPageTextInput>;

export const AssertPageContainsInput = z.strictObject({
  ...page,
  text: z.string().trim().min(1).max(2000),
  selector: Selector.optional(),
});
export type AssertPageContainsInput = z.output<typeof AssertPageContainsInput>;

export const AssertElementStateInput = z.strictObject({
  ...page,
  selector: Selector,
  state: z.enum([...ElementState.options, 'absent']).describe('hidden and absent need ready'),
});
export type AssertElementStateInput = z.output<typeof AssertElementStateInput>;

const FailureClass = z.enum(['session', 'mismatch', 'pending', 'stale_cache', 'not_synced']);
export type FailureClass = z.output<typeof FailureClass>;

const FailedAssertion = z.object({ assertion: z.string(), expected: z.string(), seen: z.string() });
export type FailedAssertion = z.output<typeof FailedAssertion>;

const PageSummary = z.object({
  /** The page that was seen, after redirects. */
  url: z.string(),
  status: z.int(),
  title: z.string(),
  untrusted_text: z.string(),
  /** Requests of the page that were not let out. A page that needed one may look incomplete. */
  blocked_requests: z.int(),
  /** What the look could not see, where that left the verdict standing. */
  unseen: z.array(z.string()).optional(),
  notice: z.string(),
});
export type PageSummary = z.output<typeof PageSummary>;

export const Verification = z.object({
  passed: z.boolean(),
  failure_class: FailureClass.nullable(),
  /** The first of `failure_count`. */
  failures: z.array(FailedAssertion),
  failure_count: z.int(),
  advice: z.string().nullable(),
  /** The check's values that were left out of `intended`, and so were not looked at. */
  unchecked: z.array(z.string()).optional(),
  /** Set while an edit of the registry is refused, so that the check ran as it was before. */
  warning: z.string().optional(),
  /** Null when there was no session to look with. */
  page_summary: PageSummary.nullable(),
  screenshot_url: z.string().nullable(),
  checked_at: z.string(),
  elapsed_ms: z.int(),
});
export type Verification = z.output<typeof Verification>;

export const PageText = PageSummary.extend({ truncated: z.boolean() });
export type PageText = z.output<typeof PageText>;
