import type { VNode } from 'preact';
import { sayReason } from '../../domain/common/reasons.js';
import { MAX_FILE_ROWS } from '../../operations/spreadsheet.js';
import type { Fields } from '../forms.js';
import { Aside } from './basics.js';
import { useShop } from './context.js';
/** XLSX comes first, because a spreadsheet rounds the long ids in a CSV. */
export function Downloads({ page, query, total }: { page: string; query: Fields; total: number }): VNode {
  const { say, to, lang } = useShop();
  if (total > MAX_FILE_ROWS)
    return <Aside>{sayReason({ code: 'too_many_rows', count: total, limit: MAX_FILE_ROWS }, lang)}</Aside>;
  return (
    <p class="row small">
      <span class="muted">{say.common.download}</span>
      {['xlsx', 'csv'].map((format) => (
        <a href={to.page(page, { ...query, format })}>{format.toUpperCase()}</a>
      ))}
    </p>
  );
}
