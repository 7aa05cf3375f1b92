import type { VNode } from 'preact';
import { keysOf } from '../../domain/common/text.js';
import { Aside, Badge, Card } from './basics.js';
import { useShop } from './context.js';

const PAGES = { orders: 'import', schedule: 'schedule', notice: 'connections' };

/** Shown until every step is done. The next one is the page's main button. */
export function FirstSteps({ done }: { done: Record<keyof typeof PAGES, boolean> }): VNode | null {
  const { say, to } = useShop();
  const { firstSteps } = say;
  const next = keysOf(PAGES).find((step) => !done[step]);
  if (!next) return null;
  return (
    <Card id="first-steps" title={firstSteps.title}>
      <ol class="steps">
        {keysOf(PAGES).map((step) => (
          <li>
            {done[step] ? (
              <p>
                {firstSteps.step[step]} <Badge kind="good">{firstSteps.done}</Badge>
              </p>
            ) : (
              <>
                <a class={step === next ? 'button primary' : undefined} href={to.page(PAGES[step])}>
                  {firstSteps.step[step]}
                </a>
                <Aside>{firstSteps.why[step]}</Aside>
              </>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
