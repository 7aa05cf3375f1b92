import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse, parseDocument } from 'yaml';
import type { z } from 'zod';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { describeIssues } from '../domain/common/text.js';
import { Settings } from '../settings/settings.js';
import type { Environment } from './environment.js';

export function readYaml<T>(path: string, schema: z.ZodType<T>): T {
  let content: unknown;
  try {
    content = parse(readFileSync(path, 'utf8'));
  } catch (error) {
    throw new ShipwatchError('BAD_SETTINGS', `${path} could not be read: ${messageOf(error)}`);
  }
  const { data, error } = schema.safeParse(content ?? {});
  if (error) throw new ShipwatchError('BAD_SETTINGS', `In ${path}: ${describeIssues(error)}.`);
  return data;
}

export function settingsPath({ cwd, SHIPWATCH_CONFIG }: Environment): string {
  return resolve(cwd, SHIPWATCH_CONFIG ?? 'shipwatch.yaml');
}

export function readSettings(environment: Environment): Settings {
  const path = settingsPath(environment);
  return environment.SHIPWATCH_CONFIG || existsSync(path) ? readYaml(path, Settings) : Settings.parse({});
}

/** Sets one key of shipwatch.yaml, and keeps the rest of the file, comments included. */
export function writeSetting(environment: Environment, keys: string[], value: unknown): string {
  const path = settingsPath(environment);
  const document = parseDocument(existsSync(path) ? readFileSync(path, 'utf8') : '');
  document.setIn(keys, document.createNode(value));
  writeFileSync(path, document.toString());
  return path;
}
