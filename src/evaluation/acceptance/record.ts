import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { release } from 'node:os';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { z } from 'zod';
import { PACKAGE_ROOT, VERSION } from '../../runtime/package.js';
import { DIRECT_GRPC } from '../../runtime/proxies.js';
import type { SharedParts } from './instance.js';

/** The worst first. `needs_review`: the exact checks held, and nobody has read the prose. */
export const VERDICTS = ['fail', 'not_run', 'needs_review', 'pass'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface JudgedClaim {
  claim: string;
  held: boolean;
}

/** One run of one scenario. */
export interface AcceptanceRecord {
  scenario: string;
  purpose: string;
  run_at: string;
  environment: object;
  /** The model and its route, or "none". */
  model: string;
  input: object;
  expected: { outcome: string; allowed_writes: string };
  happened: object;
  checks: JudgedClaim[];
  /** Who read a model's prose: a person, or a judge with its score. */
  reader?: string;
  verdict: Verdict;
  review: { cause: string | null; change: string | null; re_run: string };
}

/** A run that checked nothing fails. */
export function verdictOf(checks: JudgedClaim[]): Verdict {
  return checks.length > 0 && checks.every(({ held }) => held) ? 'pass' : 'fail';
}

const CLIENTS = ['@modelcontextprotocol/sdk', '@temporalio/client', 'pg', 'playwright'];

/** Read from the folder, since not every package exports its manifest. */
function installedVersion(name: string): string | null {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, 'package.json')).find(existsSync);
  if (!manifest) return null;
  return z.object({ version: z.string() }).parse(JSON.parse(readFileSync(manifest, 'utf8'))).version;
}

async function temporalVersion(address: string): Promise<string> {
  const connection = await Connection.connect({ address, channelArgs: DIRECT_GRPC });
  const { serverVersion } = await connection.workflowService
    .getSystemInfo({})
    .finally(() => connection.close());
  return `dev server ${serverVersion}`;
}

export function describeMachine(): object {
  // An installed package has no lock file.
  const lock = join(PACKAGE_ROOT, 'package-lock.json');
  return {
    shipwatch: VERSION,
    os: `${process.platform} ${release()} ${process.arch}`,
    node: process.version,
    lock_file_sha256: existsSync(lock) ? createHash('sha256').update(readFileSync(lock)).digest('hex') : null,
    clients: Object.fromEntries(CLIENTS.map((name) => [name, installedVersion(name)])),
  };
}

/** The machine and the parts that throw-away instances run on. */
export async function describeEnvironment(parts: SharedParts | undefined): Promise<object> {
  if (!parts) return { ...describeMachine(), database: 'not started', temporal: 'not started' };
  const temporal = await temporalVersion(parts.temporalAddress);
  return { ...describeMachine(), database: `PostgreSQL ${parts.postgresMajor}`, temporal };
}

export const DEMO_DATA = {
  data: `the demo data of shipwatch ${VERSION}`,
  shop: 'A',
  time_zone: 'Asia/Shanghai',
};
