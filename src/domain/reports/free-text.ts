import type { Evidence } from '../orders/findings.js';
import type { Verification } from '../page-checks/verification.js';
import type { ItemFacts } from './report.js';

/** In place of the text, so that nobody takes it for a note that was never written. */
export const ERASED = '[erased]';

function erase(fact: Evidence): Evidence {
  if (fact.kind === 'event') return { ...fact, note: fact.note && ERASED };
  return fact.kind === 'stock' ? { ...fact, name: fact.name && ERASED } : fact;
}

export function withoutFreeText(item: ItemFacts): ItemFacts {
  return {
    ...item,
    findings: item.findings.map((finding) => ({ ...finding, evidence: finding.evidence.map(erase) })),
  };
}

/** A check's verdict, with `instead` in place of all that the page showed. */
export function withoutPageText(verification: Verification, instead: string): Verification {
  const { failures, page_summary } = verification;
  return {
    ...verification,
    failures: failures.map((failure) => ({ ...failure, seen: instead })),
    page_summary: page_summary && { ...page_summary, title: instead, untrusted_text: instead },
    screenshot_url: null,
  };
}
