import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Options, says, startStandIn } from '../notebook/stand-in.js';

export const PASSAGE = { source: 'Holds.pdf', passage: 'The shift lead decides.' };

export const echo = (question: string, afterMs = 0) => says(`About ${question}[1]`, [PASSAGE], afterMs);

/** A stand-in, and the `notebook` settings that point at it. */
export async function standInFor(lifetime, options: Options) {
  const standIn = await startStandIn(options);
  const folder = mkdtempSync(join(tmpdir(), 'notebook-'));
  lifetime.onStop(() => {
    standIn.close();
    rmSync(folder, { recursive: true });
  });
  const selectors = join(folder, 'selectors.yaml');
  writeFileSync(selectors, JSON.stringify({ hosts: { sign_in: [standIn.signInHost] } }));
  return { standIn, notebook: { base_url: standIn.url, selectors, check_interval: '60ms' } };
}
