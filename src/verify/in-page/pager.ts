import type { Visibility } from './visibility.js';

/** Runs in the page. Whether a pager, or a button that loads more, says that a list goes on. */
export function hasMorePages({ select, isShown, visibleText }: Visibility): boolean {
  const PAGER = '[class*=pagina i], [class*=pager i], [class*=paging i], [aria-label*=pagina i]';
  const OFF = ':disabled, [aria-disabled=true], .disabled, [class*=-disabled]';
  const TURNS_PAGE = /\b(next|previous) page\b|^(load|show) more\b|[上下]一[页頁]|加载更多|載入更多/i;
  const TURNS_IN_PAGER = /^\W*(next|prev(ious)?)\W*$|^[2‹›«»<>]$/i;
  const RANGE = /(\d[\d,]*)\s*(?:[-–]|to)\s*(\d[\d,]*)\s+of\s+(\d[\d,]*)/g;

  function turnsPage(control: Element): boolean {
    const names = [control.getAttribute('aria-label'), control.getAttribute('title'), control.textContent];
    const says = (words: RegExp): boolean => names.some((name) => name && words.test(name.trim()));
    const turns =
      says(TURNS_PAGE) ||
      ((says(TURNS_IN_PAGER) || control.matches('[rel~=next]')) && control.closest(PAGER) !== null);
    return turns && !control.closest(OFF) && isShown(control);
  }

  /** Such as "1-20 of 57". */
  function statesPart(text: string): boolean {
    return [...text.matchAll(RANGE)].some((range) => {
      const [first = 0, last = 0, total = 0] = range
        .slice(1)
        .map((digits) => Number(digits.replaceAll(',', '')));
      return first <= last && last <= total && (first > 1 || last < total);
    });
  }

  const { body } = document;
  return (
    select(`a[href], button, [role=button], :is(${PAGER}) > li`).some(turnsPage) ||
    (body !== null && /\d\s+of\s+\d/.test(body.textContent ?? '') && statesPart(visibleText(body)))
  );
}
