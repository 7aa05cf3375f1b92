import type { Bound } from './bind.js';
import { draftMessages } from './chases/draft.js';
import { queueMessages, sendMessages } from './chases/send.js';
import { beating } from './heartbeat.js';
import { freezeReport } from './investigations/report.js';
import { beginSweep, planSweep } from './investigations/sweep.js';
import { notify, notifyRaised, recordNoticeFailure } from './notices/notices.js';
import { notifySweep } from './notices/sweep-notices.js';
import { notifyResults, weeklyNoticesDue } from './notices/weekly-notice.js';
import { recordSyncFailure, syncShop } from './orders/sync.js';
import { failLook, hasBrowserWorker, lookAtPage } from './page-checks/looks.js';
import * as closing from './proposals/closing.js';
import { recordDecision } from './proposals/decision.js';
import { endRound } from './proposals/rounds.js';
import { wasSignalledBy } from './proposals/signal-time.js';
import { tryConnection } from './shops/connections.js';
import { checkTickets, recordNoLook } from './tickets/check-pages.js';
import { finishRaising, proposeNextChase, raiseTickets } from './tickets/follow-up.js';
import { queueTickets, sendTickets } from './tickets/open.js';
import { tidyUp } from './tidy-up.js';

/** A few statements each, on a bounded number of rows. Only these may run as local activities. */
const SHORT = {
  ...closing,
  recordDecision,
  freezeReport,
  queueTickets,
  queueMessages,
  endRound,
  recordNoLook,
  failLook,
  hasBrowserWorker,

  recordNoticeFailure,
  recordSyncFailure,
  beginSweep,
  finishRaising,
};

/** These cross the network, or read a whole shop. */
const LONG = {
  wasSignalledBy: beating(wasSignalledBy),
  planSweep: beating(planSweep),
  draftMessages: beating(draftMessages),
  sendTickets,
  sendMessages,
  checkTickets,
  raiseTickets: beating(raiseTickets),
  proposeNextChase: beating(proposeNextChase),
  notify,
  notifySweep,
  notifyRaised,
  notifyResults,
  weeklyNoticesDue: beating(weeklyNoticesDue),
  lookAtPage,
  syncShop,
  tryConnection,
  tidyUp: beating(tidyUp),
};

export const STEPS = { ...SHORT, ...LONG };

export type ShortActivities = Bound<typeof SHORT>;
export type Activities = Bound<typeof LONG>;
