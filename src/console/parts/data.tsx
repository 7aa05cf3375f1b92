import { splitQuoted } from '../../domain/common/reasons.js';
import { DATED_KINDS } from '../../domain/imports/records.js';
import { Technical } from './basics.js';
// How far the shop's data can be trusted.

import type { VNode } from 'preact';
import type { Freshness } from '../../domain/orders/criteria.js';
import { freshnessWarnings } from '../../domain/reports/report.js';
import { Notice, Prose, Time } from './basics.js';
import { useShop, useVisit } from './context.js';

export function Warnings({ warnings }: { warnings: string[] }): VNode {
  const { words } = useVisit();
  return (
    <>
      {[...new Set(warnings)].map(splitQuoted).map(({ said, quoted }) => (
        <>
          <Notice tone="warn">
            <strong>{words.report.warning}</strong> <Prose text={said} />
          </Notice>
          <Technical lines={quoted} />
        </>
      ))}
    </>
  );
}

/** Warns if the data is missing or stale now, whatever it was when a report was frozen. */
export function DataWarnings({ also = [] }: { also?: string[] }): VNode {
  const { shop, words } = useShop();
  return <Warnings warnings={[...freshnessWarnings(shop.freshness, words), ...also]} />;
}

export function DataAges({ freshness }: { freshness: Freshness }): VNode {
  const { report } = useVisit().words;
  return (
    <div class="freshness small">
      <p class="muted">{report.data}</p>
      <dl>
        {DATED_KINDS.map((kind) => {
          const at = freshness[`${kind}_as_of`];
          return (
            <div>
              <dt>{report.kinds[kind]}</dt>
              <dd>{at ? <Time at={at} /> : report.neverLoaded}</dd>
            </div>
          );
        })}
      </dl>
    </div>
  );
}
