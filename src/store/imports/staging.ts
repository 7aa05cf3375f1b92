import { randomBytes } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import { keysOf } from '../../domain/common/text.js';
import { HOUR_MS } from '../../domain/common/time.js';
import { ORDER_FIELDS, type RowBatch } from '../../domain/imports/records.js';
import { copyFrom, copyValue } from '../copy-from.js';
import type { Db } from '../db.js';

type Part = keyof RowBatch;

const ID = 'text collate "C"';
const FIELD_TYPES = {
  time: 'bigint',
  deadline: 'bigint',
  promise: 'bigint',
  decimal: 'numeric',
  currency: 'text',
  name: 'text',
};
const FIELDS = Object.entries(ORDER_FIELDS).map(([name, kind]) => `${name} ${FIELD_TYPES[kind]}`);
const COLUMNS: Record<Part, string> = {
  orders: `order_id ${ID}, status text, ${FIELDS.join(', ')},
    partly_shipped boolean, refund_requested boolean, exemption text, source_id text,
    terms text, stated_causes text[], corrected boolean`,
  lines: `order_id ${ID}, sku ${ID}, quantity double precision, name text, fulfiller text, ship_by bigint`,
  stock: `sku ${ID}, available double precision, net_of_orders boolean, counted_at bigint`,
  events: `order_id ${ID}, type text, at bigint, note text, live boolean`,
  contacts: 'name text, email text, lang text',
};

export type StagedTable = RawBuilder<unknown>;

type StagedTables = Partial<Record<Part, StagedTable>>;

/** The table of each part that has rows, and how many they hold in all. */
export type Staged = StagedTables & { rowCount: number };

/** Most files fill few of the fields, so only those that some row fills are sent. */
async function copyRows<Row extends object>(db: Db, table: StagedTable, rows: Row[]): Promise<void> {
  const filled = new Set<keyof Row & string>();
  for (const row of rows) for (const name in row) if (row[name] !== null) filled.add(name);
  const names = [...filled];
  const lines = rows.map((row) => names.map((name) => copyValue(row[name])).join('\t'));
  const columns = sql.join(names.map((name) => sql.id(name)));
  await copyFrom(db, sql`copy ${table} (${columns}) from stdin`, `${lines.join('\n')}\n`);
}

/**
 * Collects an import's rows in tables of its own, one short statement a batch, so that nothing waits behind a
 * long upload and nobody sees half a file.
 */
export class Staging {
  private readonly prefix = `i${Date.now()}_${randomBytes(4).toString('hex')}`;
  private readonly staged: StagedTables = {};
  private rowCount = 0;
  private writing: Promise<void> = Promise.resolve();

  constructor(private readonly db: Db) {}

  /** Returns once the batch before is stored, so that reading and storing overlap. */
  async add(batch: RowBatch): Promise<void> {
    await this.writing;
    this.writing = this.write(batch);
    this.writing.catch(() => {}); // It is thrown by the next `add` or by `finish`.
  }

  async finish(): Promise<Staged> {
    await this.writing;
    for (const table of Object.values(this.staged).filter((each) => each !== this.staged.contacts))
      await sql`analyze ${table} (${table === this.staged.stock ? sql`sku` : sql`order_id`})`.execute(
        this.db,
      );
    return { ...this.staged, rowCount: this.rowCount };
  }

  /** Never fails: `dropAbandonedStaging` takes whatever an outage leaves. */
  async drop(): Promise<void> {
    await this.writing.catch(() => {});
    const tables = Object.values(this.staged);
    if (tables.length > 0)
      await sql`drop table if exists ${sql.join(tables)}`.execute(this.db).catch(() => {});
  }

  private async write(batch: RowBatch): Promise<void> {
    for (const part of keysOf(COLUMNS)) {
      const rows = batch[part] ?? [];
      if (rows.length === 0) continue;
      const table = sql.id('staging', `${this.prefix}_${part}`);
      const columns = sql.raw(COLUMNS[part]);
      if (!this.staged[part]) await sql`create unlogged table ${table} (${columns})`.execute(this.db);
      this.staged[part] = table;
      this.rowCount += rows.length;
      await copyRows<Required<RowBatch>[Part][number]>(this.db, table, rows);
    }
  }
}

/** Drops what killed imports left behind. Another process may still be at work on a younger one. */
export async function dropAbandonedStaging(db: Db, olderThanMs = 24 * HOUR_MS): Promise<void> {
  const { rows } = await sql<{ tablename: string }>`
    select tablename from pg_tables where schemaname = 'staging' and tablename < ${`i${Date.now() - olderThanMs}`}
  `.execute(db);
  for (const { tablename } of rows)
    await sql`drop table if exists ${sql.id('staging', tablename)}`.execute(db);
}

/** A staged time, which is in milliseconds, as a timestamp. */
export function stagedTime(column: string): RawBuilder<Date> {
  return sql`to_timestamp(${sql.ref(column)} / 1000::float8)`;
}
