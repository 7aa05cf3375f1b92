import type { Generated } from 'kysely';
import type { z } from 'zod';
import type { Failure } from '../../domain/common/errors.js';
import type { Json } from '../../store/json.js';
import type { NotebookJob, StoredNote } from '../schemas.js';

declare module '../../store/tables.js' {
  interface Tables {
    notebook_requests: {
      id: string;
      shop_id: string | null;
      kind: NotebookJob['kind'];
      notebook_id: string | null;
      job: Json<NotebookJob | null>;
      job_hash: string;
      round: Generated<number>;
      status: Generated<'working' | 'done' | 'failed'>;
      note: Json<z.input<typeof StoredNote>>;
      noted_at: Date | null;
      result: Json<object | null>;
      error: Json<Failure | null>;
      error_told: Generated<boolean>;
      started_at: Generated<Date>;
    };
  }
}
