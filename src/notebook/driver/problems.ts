import { ShipwatchError } from '../../domain/common/errors.js';

export const signedOut = (): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_SIGNED_OUT',
    'NotebookLM asks for a sign-in. A person must run `shipwatch notebook login` on the machine of the worker.',
  );

export const noAccess = (): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_NO_ACCESS',
    'The signed-in account cannot open this notebook. Check the id, or share the notebook with that account.',
  );

export const quotaReached = (): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_QUOTA_REACHED',
    'The account has used up its questions for today. Ask tomorrow, with a new request_id.',
  );

export const stillLoading = (what: string): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_LOADING',
    `NotebookLM did not finish loading: ${what}. Try again, or raise notebook.load_timeout.`,
  );

export const unrecognised = (what: string): ShipwatchError =>
  new ShipwatchError(
    'NOTEBOOK_LAYOUT_UNRECOGNISED',
    `NotebookLM's page is not as expected: ${what}. It may have changed: correct the selectors with the setting notebook.selectors.`,
  );

export const noSuchElement = (name: string): ShipwatchError => unrecognised(`no selector finds "${name}"`);

/** The message holds none of the text. */
export const extractionFailed = (why: string): ShipwatchError =>
  new ShipwatchError(
    'ANSWER_EXTRACTION_FAILED',
    `What was read is not just the answer, so none of it is returned: ${why}. Read the answer in NotebookLM, and run \`shipwatch notebook health\`.`,
  );
