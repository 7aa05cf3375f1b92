export const NOTEBOOK_ERRORS = {
  NOTEBOOK_NOT_SET_UP: { status: 409, retryable: false },
  NOTEBOOK_LOADING: { status: 503, retryable: true },
  NOTEBOOK_SIGNED_OUT: { status: 502, retryable: false },
  NOTEBOOK_NO_ACCESS: { status: 502, retryable: false },
  NOTEBOOK_QUOTA_REACHED: { status: 502, retryable: false },
  NOTEBOOK_LAYOUT_UNRECOGNISED: { status: 502, retryable: false },
  NOTEBOOK_COULD_NOT_ANSWER: { status: 502, retryable: false },
  ANSWER_TIMEOUT: { status: 504, retryable: true },
  ANSWER_EXTRACTION_FAILED: { status: 502, retryable: false },
  SOURCE_NOT_CONFIRMED: { status: 504, retryable: true },
};
