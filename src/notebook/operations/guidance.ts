import { ShipwatchError } from '../../domain/common/errors.js';
import type { Language } from '../../domain/common/text.js';
import { formatTime } from '../../domain/common/time.js';
import type { FindingCode } from '../../domain/orders/findings.js';
import { Citation, GUIDANCE_WORDS, type Guidance, type GuidanceItem } from '../../domain/reports/guidance.js';
import type { ItemFacts } from '../../domain/reports/report.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Context } from '../../operations/context.js';
import { settingsOfShop } from '../../settings/settings.js';
import { Answer } from '../schemas.js';
import { notebookFor } from '../settings.js';
import { findRequests, guidanceIds, type NotebookRequest, openGuidanceRequests } from '../store/requests.js';
import { keepRunning } from './workflow.js';

const without = (code: FindingCode, status: GuidanceItem['status'], detail: string): GuidanceItem => ({
  code,
  status,
  answer: null,
  citations: [],
  asked_at: null,
  detail,
});

/** The wire's Markdown comes as a model wrote it, and must put neither HTML nor an image into a report. */
const withoutEmbeds = (markdown: string): string =>
  markdown.replace(/\\.|<|!(?=\[)/g, (sign) => (sign.length > 1 ? sign : `\\${sign}`));

function itemOf(code: FindingCode, stored: NotebookRequest, language: Language, zone: string): GuidanceItem {
  const say = GUIDANCE_WORDS[language];
  if (stored.status === 'working') return without(code, 'pending', say.pending);
  if (stored.error) return without(code, 'missing', `${say.missing} (${stored.error.code})`);
  const { answer, citations, witnesses } = Answer.parse(stored.result);
  if (citations.length === 0) return without(code, 'missing', `${say.missing} ${say.uncited}`);
  return {
    code,
    status: 'ready',
    answer: witnesses.includes('wire') ? withoutEmbeds(answer) : answer,
    citations: Citation.array().parse(citations),
    asked_at: formatTime(stored.started_at, zone),
    detail: null,
  };
}

/** The cached answers for a report's kinds of finding. It asks nothing: that is done as the report is built. */
export async function guidanceOf(
  { db, settings }: Context,
  shop: Shop,
  report: ItemFacts[],
  language: Language,
): Promise<Guidance | null> {
  const notebook_id = settingsOfShop(settings, shop.id).playbook?.toLowerCase();
  if (!notebook_id) return null;
  const say = GUIDANCE_WORDS[language];
  const notebook = notebookFor(settings.notebook, shop.id);
  const ids = guidanceIds(shop.id, notebook_id, report);
  const cached = await findRequests(db, [...ids.values()]);
  const items = [...ids].map(([code, id]) => {
    if (notebook instanceof ShipwatchError)
      return without(code, 'missing', `${say.missing} ${notebook.message}`);
    const stored = cached.find((request) => request.id === id);
    return stored ? itemOf(code, stored, language, shop.time_zone) : without(code, 'missing', say.missing);
  });
  return { notebook_id, language, note: say.note, items };
}

/** For the reconciler: gives a workflow to each question that a report has left for its playbook. */
export async function askPlaybooks(context: Context): Promise<void> {
  const { notebook } = context.settings;
  if (!notebook) return;
  for (const request of await openGuidanceRequests(context.db)) await keepRunning(context, notebook, request);
}
