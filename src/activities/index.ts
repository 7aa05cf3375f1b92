import { failNotebookRequest } from '../notebook/activities/drive.js';
import type { Bound } from './bind.js';
import * as closing from './closing.js';
import * as connections from './connections.js';
import * as decision from './decision.js';
import * as looks from './looks.js';
import * as notices from './notices.js';
import * as report from './report.js';
import * as sweep from './sweep.js';
import * as sync from './sync.js';
import * as ticketCheck from './ticket-check.js';
import * as tickets from './tickets.js';

export type { Key } from './dependencies.js';

export const STEPS = {
  ...report,
  ...decision,
  ...tickets,
  ...ticketCheck,
  ...closing,
  failNotebookRequest,
  ...notices,
  ...connections,
  ...looks,
  ...sync,
  ...sweep,
};

export type Activities = Bound<typeof STEPS>;
