import { readFileSync } from 'node:fs';

export interface Figure {
  work: string;
  beside: string;
  ours: number;
  theirs: number;
  unit: string;
  /** The most that the ratio may be. */
  target?: number;
}

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes turns, so that a change in the machine's load falls on every side alike. Each side gives its own time. */
export async function medians(rounds: number, sides: (() => Promise<number>)[], warmUps = 3) {
  const samples = sides.map((): number[] => []);
  for (let round = -warmUps; round < rounds; round += 1) {
    for (const [index, side] of sides.entries()) {
      const ms = await side();
      if (round >= 0) samples[index].push(ms);
    }
  }
  return samples.map((times) => times.sort((a, b) => a - b)[Math.floor(times.length / 2)]);
}

/** The most memory that a process has ever held, in MB. Linux only. */
export function peakMegabytes(pid: number) {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export function render({ work, beside, ours, theirs, unit, target }: Figure) {
  const ratio = ours / theirs;
  const amount = (value: number) => `${value < 20 ? value.toFixed(1) : Math.round(value)} ${unit}`;
  const verdict = target === undefined ? '' : `at most ${target}: ${ratio <= target ? 'met' : 'MISSED'}`;
  return `| ${work} | ${amount(ours)} | ${beside} | ${amount(theirs)} | ${ratio.toFixed(2)} | ${verdict} |`;
}

export const at95 = (times: number[]) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1];
