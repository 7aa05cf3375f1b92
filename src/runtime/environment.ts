import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { Duration } from '../domain/common/duration.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { describeIssues } from '../domain/common/text.js';

const optional = z.string().optional();

const Variables = z.object({
  SHIPWATCH_URL: z.url({ protocol: /^https?$/ }).optional(),
  SHIPWATCH_TOKEN: z
    .string()
    .trim()
    .regex(/^[!-~]+$/, 'must be one word')
    .optional(),
  SHIPWATCH_TIMEOUT: Duration.optional(),
  SHIPWATCH_DATA_DIR: z.string().default('.shipwatch'),
  SHIPWATCH_CONFIG: optional,
  SHIPWATCH_SECRET: z
    .string()
    .min(16, 'must be at least 16 characters; try `openssl rand -hex 32`')
    .optional(),
  SHIPWATCH_LOG_LEVEL: z.enum(['silent', 'error', 'warn', 'info', 'debug']).optional(),
  SHIPWATCH_ADOPT_NAMESPACE: optional,
  SHIPWATCH_CACHE_DIR: optional,
  SHIPWATCH_TEMPORAL_BIN: optional,
  SHIPWATCH_POSTGRES_BIN: optional,
  SHIPWATCH_BROWSER_SANDBOX: z.enum(['on', 'off']).optional(),
  SHIPWATCH_DATABASE: z.enum(['postgres', 'pglite']).optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
    .optional(),
  TEMPORAL_ENV: z.string().default('local'),
  XDG_CACHE_HOME: optional,
});

export interface Environment extends z.infer<typeof Variables> {
  cwd: string;
  dataDir: string;
  cacheDir: string;
  /** Every variable that is set, for settings that name one. */
  variables: Record<string, string>;
}

export function readEnvironment(
  overrides: Record<string, string | undefined> = {},
  cwd = process.cwd(),
): Environment {
  const set = Object.entries({ ...process.env, ...overrides }).flatMap(([name, value]) =>
    value ? [[name, value]] : [],
  );
  const variables: Record<string, string> = Object.fromEntries(set);
  const { data, error } = Variables.safeParse(variables);
  if (!data) throw new ShipwatchError('BAD_SETTINGS', `In the environment: ${describeIssues(error)}.`);
  return {
    ...data,
    cwd,
    dataDir: resolve(cwd, data.SHIPWATCH_DATA_DIR),
    cacheDir: resolve(
      cwd,
      data.SHIPWATCH_CACHE_DIR ?? join(data.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'shipwatch'),
    ),
    variables,
  };
}
