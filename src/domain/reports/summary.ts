import { OWN_WAREHOUSE } from '../chases/answer.js';
import { Lack, type Priority } from '../history/signs.js';
import type { Words } from '../words/en.js';

const CLUSTERS_NAMED = 3;

interface Summed {
  priority: Priority;
  fulfiller: string | null;
  late_fulfillers?: string[];
  signs_lack?: Lack[];
}

function clusterLine(items: Summed[], { signs: say }: Words): string[] {
  const counts = new Map<string, number>();
  const waitsAt = items.map(
    ({ fulfiller, late_fulfillers }) => late_fulfillers ?? (fulfiller ? [fulfiller] : []),
  );
  for (const name of waitsAt.flat())
    if (name !== OWN_WAREHOUSE) counts.set(name, (counts.get(name) ?? 0) + 1);
  const clusters = [...counts]
    .filter(([, count]) => count > 1)
    .sort(([, a], [, b]) => b - a)
    .slice(0, CLUSTERS_NAMED);
  if (clusters.length === 0) return counts.size > 1 ? [say.spread] : [];
  const waiting = waitsAt.filter((names) => clusters.some(([name]) => names.includes(name))).length;
  return [
    say.clusters(
      waiting,
      items.length,
      clusters.map(([name, count]) => `${name} (${count})`),
    ),
  ];
}

/** How many orders there are, how urgent, where they cluster, and which columns would tell more. */
export function summarise(items: Summed[], words: Words): string[] {
  if (items.length === 0) return [];
  const say = words.signs;
  const count = (level: Priority): number => items.filter(({ priority }) => priority === level).length;
  const allLack = Lack.options.filter((lack) => items.every(({ signs_lack }) => signs_lack?.includes(lack)));
  const columns = allLack.filter((lack) => lack !== 'history');
  return [
    say.urgency(items.length, { high: count('high'), normal: count('normal'), low: count('low') }),
    ...clusterLine(items, words),
    ...(allLack.includes('history') ? [say.tooLittleHistory] : []),
    ...(columns.length > 0 ? [say.wouldTell(columns)] : []),
  ];
}
