import { z } from 'zod';

/** Every error code, with its HTTP status and whether the same call may succeed later. */
const CORE_CODES = {
  VALIDATION_FAILED: { status: 422, retryable: false },
  BATCH_TOO_LARGE: { status: 422, retryable: false },
  TOO_LARGE: { status: 413, retryable: false },
  UNAUTHENTICATED: { status: 401, retryable: false },
  FORBIDDEN: { status: 403, retryable: false },
  NOT_FOUND: { status: 404, retryable: false },
  ALREADY_EXISTS: { status: 409, retryable: false },
  REQUEST_CONFLICT: { status: 409, retryable: false },
  NOT_DECIDED: { status: 409, retryable: false },
  DECISION_CONFLICT: { status: 409, retryable: false },
  WRONG_STATUS: { status: 409, retryable: false },
  RATE_LIMITED: { status: 429, retryable: true },
  BAD_SETTINGS: { status: 422, retryable: false },
  UNAVAILABLE: { status: 503, retryable: true },
  OUTCOME_UNKNOWN: { status: 504, retryable: true },
  INTERNAL: { status: 500, retryable: false },

  // Page checks
  UNKNOWN_ACTION: { status: 404, retryable: false },
  UNKNOWN_SITE: { status: 404, retryable: false },
  COULD_NOT_LOOK: { status: 503, retryable: true },
  STILL_RUNNING: { status: 504, retryable: true },
  BROWSER_MISSING: { status: 503, retryable: false },

  // Shops' APIs and help desks
  BAD_CREDENTIALS: { status: 502, retryable: false },
  UPSTREAM_REFUSED: { status: 502, retryable: false },
} as const;

export type CoreErrorCode = keyof typeof CORE_CODES;

/** An add-on declares its codes here, and adds them to `ERROR_CODES`. */
export interface ErrorCodes extends Record<CoreErrorCode, { status: number; retryable: boolean }> {}
export type ErrorCode = keyof ErrorCodes;
export const ERROR_CODES = { ...CORE_CODES } as ErrorCodes;

export function isCoreErrorCode(code: string): code is CoreErrorCode {
  return Object.hasOwn(CORE_CODES, code);
}

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(ERROR_CODES, code);
}

/** The one error type. Its message gives the cause and the next step; `extra` holds facts for programs. */
export class ShipwatchError extends Error {
  override readonly name = 'ShipwatchError';

  constructor(
    readonly code: ErrorCode,
    detail: string,
    readonly extra: Record<string, unknown> = {},
    options?: ErrorOptions,
  ) {
    super(detail, options);
  }

  get status(): number {
    return ERROR_CODES[this.code].status;
  }

  get retryable(): boolean {
    return ERROR_CODES[this.code].retryable;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error as a part of an answer. */
export const Failure = z.object({ code: z.string(), detail: z.string() });
export type Failure = z.infer<typeof Failure>;
