// The schemas of shipwatch.yaml are the one definition of each kind. The route's and the form's fields are read off
// them: `key_env` becomes the secret `key`, and `oauth.scope` becomes `oauth_scope`.
import { z } from 'zod';
import { MailSettings } from '../desks/mail/settings.js';
import { NoticeSettings } from '../desks/notices/notice.js';
import { DeskSettings } from '../desks/settings.js';
import { ReasonError } from '../domain/common/reasons.js';
import { keysOf } from '../domain/common/text.js';
import type { ConnectionField, ConnectionUse, StoredConnection } from '../domain/shops/connections.js';
import { SourceSettings } from '../sources/live/settings.js';

const SCHEMAS = { mail: MailSettings, notice: NoticeSettings, desk: DeskSettings, source: SourceSettings };

type Shape = z.core.JSONSchema.JSONSchema;

interface Field extends ConnectionField {
  /** Its keys in shipwatch.yaml. */
  path: string[];
}

export interface ConnectionKind {
  use: ConnectionUse;
  kind: string;
  fields: Field[];
}

const TYPES: Record<string, Field['type']> = { integer: 'number', array: 'list', object: 'pairs' };

/** `site` names one of the operator's sites, so it belongs to the file alone. */
const NOT_TYPED = ['kind', 'site'];

function fieldsIn({ properties = {}, required = [] }: Shape, above: string[] = []): Field[] {
  return Object.entries(properties).flatMap(([key, shape]): Field[] => {
    if (NOT_TYPED.includes(key) || typeof shape === 'boolean') return [];
    const path = [...above, key];
    if (shape.properties) return fieldsIn(shape, path);
    return [
      {
        name: path.join('_').replace(/_env$/, ''),
        path,
        type: key.endsWith('_env') ? 'secret' : (TYPES[String(shape.type)] ?? 'text'),
        required: above.length === 0 && required.includes(key),
        choices: shape.enum?.map(String),
        default: shape.default?.toString(),
      },
    ];
  });
}

function kindsIn(use: ConnectionUse, shape: Shape): ConnectionKind[] {
  const options = shape.oneOf ?? shape.anyOf;
  if (options) return options.flatMap((option) => kindsIn(use, option));
  const named = shape.properties?.kind;
  const kinds = typeof named === 'object' ? (named.enum ?? [named.const]) : [];
  // The built-in desk is what a shop has when it has connected none.
  return kinds.flatMap((kind) =>
    kind === 'builtin' ? [] : { use, kind: String(kind), fields: fieldsIn(shape) },
  );
}

let kinds: ConnectionKind[] | undefined;

export function connectionKinds(): ConnectionKind[] {
  kinds ??= keysOf(SCHEMAS).flatMap((use) => kindsIn(use, z.toJSONSchema(SCHEMAS[use], { io: 'input' })));
  return kinds;
}

export function requireKind(use: ConnectionUse, kind: string): ConnectionKind {
  const ofUse = connectionKinds().filter((each) => each.use === use);
  const found = ofUse.find((each) => each.kind === kind);
  if (found) return found;
  const known = ofUse.map((each) => each.kind);
  throw new ReasonError('VALIDATION_FAILED', { code: 'unknown_kind', known }, '', { fields: ['kind'] });
}

const entriesOf = (text: string): string[] => text.split(/[,;，；\n]/).flatMap((entry) => entry.trim() || []);

const READERS: Record<Exclude<Field['type'], 'secret'>, (text: string) => unknown> = {
  text: String,
  number: Number,
  list: entriesOf,
  pairs: (text) =>
    Object.fromEntries(entriesOf(text).map((pair) => pair.split('=').map((side) => side.trim()))),
};

type Typed = Pick<StoredConnection, 'use' | 'kind' | 'values' | 'secrets'>;

/** The connection as it would stand in shipwatch.yaml. A secret's "variable" is its field's name in capitals. */
export function asInFile({ use, kind, values, secrets }: Typed): object {
  const top: Record<string, unknown> = { kind };
  const groups: Record<string, Record<string, unknown>> = {};
  for (const { name, path, type } of requireKind(use, kind).fields) {
    const text = type === 'secret' ? secrets.find((each) => each === name) : values[name];
    if (text === undefined) continue;
    const value = type === 'secret' ? text.toUpperCase() : READERS[type](text);
    const [key = '', inner] = path;
    if (inner) groups[key] = { ...groups[key], [inner]: value };
    else top[key] = value;
  }
  return { ...top, ...groups };
}

/** The fields that the kind's schema refuses. */
export function wrongFields(typed: Typed): string[] {
  const { fields } = requireKind(typed.use, typed.kind);
  const issues = SCHEMAS[typed.use].safeParse(asInFile(typed)).error?.issues ?? [];
  return fields
    .filter(({ path }) => issues.some((issue) => path.every((key, at) => issue.path[at] === key)))
    .map(({ name }) => name)
    .concat(issues.some(({ path }) => path.length === 0) ? ['kind'] : []);
}
