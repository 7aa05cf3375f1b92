import type { CDPSession } from 'playwright';
import { withoutQuery } from '../addresses.js';
import type { Notes } from '../in-page/notes.js';
import { DocumentSnapshot, type Found, type Probe, snapshotScript } from '../in-page/snapshot.js';
import type { Sent, Traffic } from './traffic.js';

/** One reading of a page with its frames, and the state of its network at that moment. */
export interface Snapshot
  extends FrameTreeSnapshot,
    Pick<Traffic, 'status' | 'error' | 'failed' | 'blocked'> {
  open: Sent[];
}

interface FrameTreeSnapshot extends Omit<DocumentSnapshot, 'frames' | 'coveredFrames' | 'notes'> {
  /** Of each document that was read. */
  notes: Notes[];
  /** The addresses of visible frames that could not be read. */
  unreadFrames: string[];
  /** The ids of the frames that were, the page's own first. */
  frameIds: string[];
}

export const NOTHING: Found = { shown: 0, hidden: 0, text: '', spellings: [], states: [], busy: false };

export function foundBy({ found }: Pick<Snapshot, 'found'>, key: string | number): Found {
  return found[key] ?? NOTHING;
}

const WHOLE_FRAME: Probe = { selector: ':root', chars: 1_000_000, frames: 'never' };

/** A world of its own, where the page cannot have replaced the DOM's functions. */
export async function createIsolatedWorld(cdp: CDPSession, frameId: string): Promise<number> {
  return (await cdp.send('Page.createIsolatedWorld', { frameId, worldName: 'check' })).executionContextId;
}

/** A fault of our own script, as opposed to a document that went away under it. */
export class ScriptError extends Error {}

export async function evaluate(cdp: CDPSession, contextId: number, script: string): Promise<unknown> {
  const expression = `JSON.stringify(${script})`;
  const { result, exceptionDetails: thrown } = await cdp.send('Runtime.evaluate', { expression, contextId });
  if (thrown) throw new ScriptError(thrown.exception?.description ?? thrown.text);
  return JSON.parse(result.value);
}

async function frameIdAt(cdp: CDPSession, contextId: number, index: number): Promise<string | undefined> {
  const { result } = await cdp.send('Runtime.evaluate', { expression: `visibleFrames[${index}]`, contextId });
  return (await cdp.send('DOM.describeNode', { objectId: result.objectId })).node.frameId;
}

function combine(probe: Probe, own: Found, inFrames: Found[]): Found {
  if (probe.frames === 'never' || (own.shown > 0 && probe.frames !== 'always')) return own;
  const all = [own, ...inFrames];
  return {
    ...(all.find(({ shown }) => shown > 0) ??
      all.find(({ hasTable }) => hasTable) ??
      all.find(({ noColumn }) => noColumn) ??
      own),
    shown: all.reduce((sum, { shown }) => sum + shown, 0),
    hidden: all.reduce((sum, { hidden }) => sum + hidden, 0),
  };
}

/** Reads a document and the frames that it shows. */
export async function snapshotFrameTree(
  cdp: CDPSession,
  frameId: string,
  probes: Record<string, Probe>,
  traffic: Traffic,
): Promise<FrameTreeSnapshot> {
  const world = await createIsolatedWorld(cdp, frameId);
  const take = async (frameTexts: string[]): Promise<DocumentSnapshot> =>
    DocumentSnapshot.parse(await evaluate(cdp, world, snapshotScript(probes, frameTexts)));

  async function snapshotFrame(address: string, index: number): Promise<FrameTreeSnapshot | undefined> {
    const id = await frameIdAt(cdp, world, index);
    const refused = [...traffic.blocked, ...traffic.failed].some(
      (sent) => sent.kind === 'frame' && sent.frameId === id,
    );
    if (!id || refused) return undefined;
    const seen = await snapshotFrameTree(cdp, id, { ...probes, wholeFrame: WHOLE_FRAME }, traffic);
    const neverLoaded = seen.url === 'about:blank' && /^https?:/.test(address);
    return neverLoaded || seen.url.startsWith('chrome-error:') ? undefined : seen;
  }

  const first = await take([]);
  const frames = await Promise.all(
    first.frames.map((address, index) => snapshotFrame(address, index).catch(() => undefined)),
  );
  const read = frames.filter((frame) => frame !== undefined);
  // A frame's text is part of the text of whatever holds it, so the page is read again with those filled in.
  const own =
    read.length > 0
      ? await take(frames.map((frame) => (frame && foundBy(frame, 'wholeFrame').spellings[0]) ?? ''))
      : first;
  const found = Object.entries(probes).map(([key, probe]) => {
    const inFrames = frames.flatMap((frame, index): Found | [] => {
      if (!frame) return [];
      return first.coveredFrames[index]
        ? { ...foundBy(frame, key), obstacle: 'covered' }
        : foundBy(frame, key);
    });
    return [key, combine(probe, foundBy(own, key), inFrames)];
  });
  return {
    ...own,
    found: Object.fromEntries(found),
    parsed: own.frames.join() === first.frames.join() && [own, ...read].every(({ parsed }) => parsed),
    longList: [own, ...read].some(({ longList }) => longList),
    animating: [own, ...read].some(({ animating }) => animating),
    morePages: [own, ...read].some(({ morePages }) => morePages),
    notes: [...(own.notes ? [own.notes] : []), ...read.flatMap(({ notes }) => notes)],
    unreadFrames: first.frames.flatMap(
      (address, index) => frames[index]?.unreadFrames ?? withoutQuery(address),
    ),
    frameIds: [frameId, ...read.flatMap(({ frameIds }) => frameIds)],
  };
}
