import { z } from 'zod';
import { Instant } from '../common/time.js';
import { ExportFormat } from './export-format.js';

/** What a person has said so far about a file that they have uploaded. */
export const UploadChoices = z.object({
  format: ExportFormat,
  /** The saved mapping that the format came from. */
  mapping: z.string().optional(),
  exported_at: Instant.optional(),
  complete: z.boolean().optional(),
});
export type UploadChoices = z.infer<typeof UploadChoices>;

export interface Upload {
  id: string;
  file_name: string;
  choices: UploadChoices;
  expires_at: Date;
  ended: 'imported' | 'discarded' | null;
}

export const MOST_FILES_A_DROP = 10;
