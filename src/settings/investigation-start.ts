import type {
  InvestigationEvent,
  InvestigationInput,
  InvestigationStart,
} from '../domain/investigations/start.js';
import { raiseAfterOf, type Settings, settingsOfShop } from './settings.js';

interface Claimed extends Pick<InvestigationInput, 'shop_id' | 'request_id' | 'auto_resume'> {
  workflow_id: string;
  sweep_id: string | null;
}

function noticesOf({ shop_id, sweep_id }: Claimed, settings: Settings): InvestigationEvent[] {
  if (settingsOfShop(settings, shop_id).notices.length === 0) return [];
  // A sweep asks for all of its approvals in one notice.
  return sweep_id ? ['reminder', 'result'] : ['approval_wanted', 'reminder', 'result'];
}

export function startOf(claimed: Claimed, settings: Settings, searchable: boolean): InvestigationStart {
  const { workflow_id, shop_id, request_id, auto_resume } = claimed;
  const { expires_after, remind_before } = settings.approval;
  const times = {
    expires_after_ms: expires_after,
    raise_after_ms: raiseAfterOf(settingsOfShop(settings, shop_id)),
    remind_after_ms: Math.max(expires_after - remind_before, Math.ceil(expires_after / 2)),
  };
  return {
    workflowId: workflow_id,
    args: [{ shop_id, request_id, auto_resume, ...times, searchable, notices: noticesOf(claimed, settings) }],
    staticSummary: `Open tickets for the overdue orders of shop ${shop_id}?`,
    staticDetails:
      `To answer, run \`shipwatch show ${workflow_id} --signal\` as an approver. It prints the report, and the data ` +
      'to send here as the signal `decide`. That data holds a signed proof, without which a signal is ignored.',
  };
}
