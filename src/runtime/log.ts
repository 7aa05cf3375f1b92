import { destination, type Logger, pino } from 'pino';

interface LoggedRequest {
  method: string;
  url: string;
}

/** With its causes, where Temporal's client keeps the real reason. A database error's other fields may hold a row. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const cause = error.cause instanceof Error ? describeError(error.cause) : undefined;
  return { type: error.name, message: error.message, stack: error.stack, cause };
}

/** JSON lines on stderr. */
export function createLog(level: string): Logger {
  const serializers = {
    // A query may hold a sign-in code.
    req: ({ method, url }: LoggedRequest) => ({ method, path: url.split('?')[0] }),
    err: describeError,
  };
  return pino(
    {
      level,
      serializers,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination(2),
  );
}
