import ordersAndInvestigations from './0001-orders-and-investigations.js';
import pageChecks from './0002-page-checks.js';
import notebook from './0003-notebook.js';
import sweeps from './0004-sweeps.js';
import desks from './0005-desks.js';
import announceChanges from './0006-announce-changes.js';
import reasons from './0007-reasons.js';
import history from './0008-history.js';
import imports from './0009-imports.js';
import pausedSchedules from './0020-paused-schedules.js';
import retention from './0021-retention.js';
import people from './0030-people.js';
import ticketLife from './0031-ticket-life.js';
import uploads from './0032-uploads.js';
import importLog from './0040-import-log.js';
import fulfillers from './0041-fulfillers.js';
import members from './0042-members.js';
import outcomesAtDecision from './0043-outcomes-at-decision.js';
import screenshotSubjects from './0044-screenshot-subjects.js';
import paymentMethods from './0050-payment-methods.js';
import parcels from './0051-parcels.js';
import gateAndOutbox from './0070-gate-and-outbox.js';
import lateLines from './0071-late-lines.js';
import chases from './0072-chases.js';
import worklist from './0073-worklist.js';
import connections from './0080-connections.js';
import drops from './0081-drops.js';
import formOutcomes from './0090-form-outcomes.js';
import removedShops from './0091-removed-shops.js';
import toldResults from './0092-told-results.js';
import splitShipments from './0093-split-shipments.js';

/**
 * Applied in the order of their names. Never edit a released one: add the next. A release that changes a workflow's
 * steps also sets `installation.restart_workflows` in one of its migrations.
 */
export const MIGRATIONS: Record<string, string> = {
  '0001-orders-and-investigations': ordersAndInvestigations,
  '0002-page-checks': pageChecks,
  '0003-notebook': notebook,
  '0004-sweeps': sweeps,
  '0005-desks': desks,
  '0006-announce-changes': announceChanges,
  '0007-reasons': reasons,
  '0008-history': history,
  '0009-imports': imports,
  '0020-paused-schedules': pausedSchedules,
  '0021-retention': retention,
  '0030-people': people,
  '0031-ticket-life': ticketLife,
  '0032-uploads': uploads,
  '0040-import-log': importLog,
  '0041-fulfillers': fulfillers,
  '0042-members': members,
  '0043-outcomes-at-decision': outcomesAtDecision,
  '0044-screenshot-subjects': screenshotSubjects,
  '0050-payment-methods': paymentMethods,
  '0051-parcels': parcels,
  '0070-gate-and-outbox': gateAndOutbox,
  '0071-late-lines': lateLines,
  '0072-chases': chases,
  '0073-worklist': worklist,
  '0080-connections': connections,
  '0081-drops': drops,
  '0090-form-outcomes': formOutcomes,
  '0091-removed-shops': removedShops,
  '0092-told-results': toldResults,
  '0093-split-shipments': splitShipments,
};
