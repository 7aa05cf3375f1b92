import { errors } from 'playwright';
import { InvalidSelector } from '../../browser/layered-locator.js';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { unrecognised } from './page-state.js';

/** Playwright's further lines quote the page and what was put into it, and errors enter workflow history. */
const firstLine = (error: unknown): string | undefined => messageOf(error).split('\n')[0];

const cutShort = (error: unknown): ShipwatchError =>
  new ShipwatchError(
    'UNAVAILABLE',
    `The work in the browser was cut short (${firstLine(error)}). Repeat the same call.`,
  );

/** For an error while the browser starts or stops, when a timeout says nothing about the page. */
export function explainBrowser(error: unknown): ShipwatchError {
  return error instanceof ShipwatchError ? error : cutShort(error);
}

/** For an error in the work on the page. */
export function explain(error: unknown): ShipwatchError {
  if (error instanceof errors.TimeoutError) {
    return unrecognised(`a control stayed disabled or covered (${firstLine(error)})`);
  }
  if (error instanceof InvalidSelector) {
    const detail = `'${error.message}' is not a valid selector. Correct the file named by notebook.selectors.`;
    return new ShipwatchError('BAD_SETTINGS', detail);
  }
  return explainBrowser(error);
}
