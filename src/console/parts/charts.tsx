import { addDays } from '../../domain/common/time.js';
// Placed by percent rather than scaled, so that their text keeps its size on a phone.

import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import type { BacklogPoint } from '../../domain/history/backlog.js';
import { useVisit } from './context.js';

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

export function AgeChart({ ages }: { ages: Output<'countOverdueByAge'>['items'] }): VNode {
  const { say } = useVisit();
  const floor = 104;
  const most = Math.max(1, ...ages.map(({ count }) => count));
  const bars = ages.map(({ from_days, under_days, count }, place) => ({
    count,
    label:
      under_days === null
        ? `${from_days}+`
        : from_days === 0
          ? `<${under_days}`
          : `${from_days}–${under_days}`,
    height: count && Math.max(3, Math.round((82 * count) / most)),
    at: (part: number) => percent((place + part) / ages.length),
  }));
  const description = `${say.overdue.chart}: ${bars.map(({ label, count }) => `${label}: ${count}`).join(', ')}`;
  return (
    <svg class="chart" width="100%" height="128" role="img" aria-label={description}>
      {bars.map(({ count, label, height, at }) => (
        <>
          <rect x={at(0.16)} width={percent(0.68 / ages.length)} y={floor - height} height={height} rx="3" />
          <text class={count ? 'count' : ''} x={at(0.5)} y={floor - height - 6}>
            {count}
          </text>
          <text x={at(0.5)} y={floor + 19}>
            {label}
          </text>
        </>
      ))}
      <line x1="0" x2="100%" y1={floor} y2={floor} />
    </svg>
  );
}

/** A column for each day: every waiting order, and in front of them the overdue ones. */
export function BacklogChart({ points }: { points: BacklogPoint[] }): VNode {
  const { say } = useVisit();
  const [top, floor] = [22, 200];
  const most = Math.max(1, ...points.map(({ waiting }) => waiting));
  const column = (count: number, place: number) => {
    const height = ((floor - top) * count) / most;
    return {
      x: percent((place + 0.1) / points.length),
      width: percent(0.8 / points.length),
      y: floor - height,
      height,
    };
  };
  return (
    <svg class="chart" width="100%" height="224" role="img" aria-label={say.trends.backlogPicture}>
      <line x1="0" x2="100%" y1={top} y2={top} />
      <text class="start" x="0" y={top - 6}>
        {most}
      </text>
      {points.map(({ day, waiting, overdue }, place) => (
        <g>
          <title>
            {day}: {waiting} {say.trends.waiting}, {overdue} {say.trends.overdue}
          </title>
          <rect class="waiting" {...column(waiting, place)} />
          <rect class="late" {...column(overdue, place)} />
        </g>
      ))}
      <line x1="0" x2="100%" y1={floor} y2={floor} />
      <text class="start" x="0" y={floor + 19}>
        {points[0]?.day}
      </text>
      <text class="end" x="100%" y={floor + 19}>
        {points.at(-1)?.day}
      </text>
    </svg>
  );
}

export const shareText = (share: number | null): string =>
  share === null ? '–' : `${Math.round(100 * share)}%`;

/** A share from 0 to 1, as a bar with its figure. */
export function ShareBar({ share }: { share: number | null }): VNode {
  if (share === null) return <span>–</span>;
  return (
    <span class="share">
      <svg class="chart" height="12" aria-hidden="true">
        <rect class="track" width="100%" height="12" rx="3" />
        <rect width={percent(share)} height="12" rx="3" />
      </svg>
      {shareText(share)}
    </span>
  );
}

/** A column for each day, from the first. */
export function DayChart({ counts, from, label }: { counts: number[]; from: string; label: string }): VNode {
  const [top, floor] = [22, 120];
  const most = Math.max(1, ...counts);
  const across = (place: number): string => percent(place / counts.length);
  return (
    <svg class="chart" width="100%" height="144" role="img" aria-label={`${label}: ${counts.join(', ')}`}>
      {counts.map((count, place) => {
        const height = ((floor - top) * count) / most;
        return (
          <g>
            <title>
              {addDays(from, place)}: {count}
            </title>
            <rect
              class="late"
              x={across(place + 0.15)}
              width={across(0.7)}
              y={floor - height}
              height={height}
            />
            {(counts.length <= 14 || count === most) && (
              <text x={across(place + 0.5)} y={floor - height - 6}>
                {count}
              </text>
            )}
          </g>
        );
      })}
      <line x1="0" x2="100%" y1={floor} y2={floor} />
      <text class="start" x="0" y={floor + 19}>
        {from}
      </text>
      <text class="end" x="100%" y={floor + 19}>
        {addDays(from, counts.length - 1)}
      </text>
    </svg>
  );
}

/** A period's count, over that of the period before in grey. */
export function PairBar({ now, before }: { now: number; before: number }): VNode {
  const most = Math.max(1, now, before);
  return (
    <svg class="chart pair" height="18" aria-hidden="true">
      <rect width={percent(now / most)} height="9" rx="2" />
      <rect class="waiting" y="11" width={percent(before / most)} height="7" rx="2" />
    </svg>
  );
}
