import { allowedOrigins, allowedSockets, matchesAny } from '../addresses.js';
import type { Site } from '../site.js';
import type { Snapshot } from '../tabs/snapshot.js';
import type { Sent } from '../tabs/traffic.js';

/** A listed long poll often starts with a plain request to the same path, so it is awaited for this long. */
const FIRST_POLL_MS = 1000;

/**
 * How much a gap leaves in doubt. `everything`: the page's scripts lack something, so any value may be a stand-in.
 * `absence`: what is seen is true, but there may be more. `emptiness`: most likely analytics, so one thing seen
 * lifts the doubt.
 */
type Doubt = 'everything' | 'absence' | 'emptiness';

/** Why a snapshot gives no verdict, with the setting that would help. */
const CAUSES = {
  request_open: (url) => `its request to ${url} did not end. If that is a long poll, list it in long_polls`,
  not_loaded: () => 'it did not finish loading',
  timer: () =>
    "it kept starting short timers or animations. If they change nothing that is checked, add timers to the site's ignore",
  socket_opening: (url) => `its WebSocket to ${url} did not open`,
  socket_failed: (url) => `its WebSocket to ${url} failed`,
  socket_refused: (url) =>
    `its WebSocket to ${url} was refused. If that only reads, list it in read_only_sockets. If the page does not need it, add sockets to the site's ignore`,
  worker_refused: () =>
    "it needs a worker, which cannot be kept read-only. If the page works without one, add workers to the site's ignore",
  post_blocked: (url) =>
    `its request to ${url} was blocked, as it could write. If it only reads, list it in read_only_posts. If the page does not need it, list it in long_polls`,
  origin_blocked: (url) =>
    `its request to ${url} was blocked. Add that origin to other_origins. If the page does not need it, list its path in long_polls`,
  script_failed: (url) =>
    `its script ${url} did not load. If the page does not need it, list it in long_polls`,
  frame_unread: (url) =>
    `its frame ${url} could not be read. Add that origin to other_origins. If the frame does not matter, add frames to the site's ignore`,
  stream_open: (url) =>
    `its event stream ${url} may yet send more. To watch it for a while and then judge, list it in read_only_sockets`,
  long_list: () =>
    "it has a list that draws only the rows in view. Check a path that filters the list by {id}. If the list does not matter, add long_lists to the site's ignore",
  more_pages: () =>
    "its list goes on over more pages. Check a path that filters the list by {id}. If the list does not matter, add pagers to the site's ignore",
  style_failed: (url) =>
    `its stylesheet ${url} did not load, and may hide things. If the page does not need it, list it in long_polls`,
  covered: (what) =>
    `${what} is covered, as by a dialog or a loading mask, or lies out of reach. Open the page to see by what`,
  same_colour: (what) => `${what} has the colour of its background. Open the page to see what a person sees`,
  no_table: (what) =>
    `no table with the columns of ${what} was found, so a missing row proves nothing. Correct the column's name. If the page drops an empty table, assert the text that it shows instead`,
} satisfies Record<string, (url: string) => string>;

/** Something that the page wanted and did not get, or that a snapshot could not see. */
export interface Gap {
  cause: keyof typeof CAUSES;
  url?: string;
  /** The locator that it concerns. */
  what?: string;
}

export const explain = ({ cause, url, what }: Gap): string => CAUSES[cause](url ?? what ?? '');

const isIgnored = (site: Site, url: string): boolean =>
  URL.canParse(url) && matchesAny(site.long_polls, new URL(url).pathname);

const socketsIn = ({ notes }: Snapshot) => notes.flatMap(({ sockets }) => sockets);

/** What the page is still waiting for. */
export function loadingGap(snapshot: Snapshot): Gap | undefined {
  const request = snapshot.open.find(({ kind, ignored }) => kind !== 'stream' && !ignored);
  if (request) return { cause: 'request_open', url: request.url };
  const socket = socketsIn(snapshot).find(({ state }) => state === 'connecting');
  return socket
    ? { cause: 'socket_opening', url: socket.url }
    : snapshot.parsed
      ? undefined
      : { cause: 'not_loaded' };
}

/** What may yet undo a pass. */
export function comingGap(snapshot: Snapshot, site: Site): Gap | undefined {
  if (
    !site.ignore.includes('timers') &&
    (snapshot.animating || snapshot.notes.some(({ timers }) => timers > 0))
  )
    return { cause: 'timer' };
  const polls = snapshot.open.some(
    ({ ignored, since }) => ignored && performance.now() - since < FIRST_POLL_MS,
  );
  return polls ? { cause: 'not_loaded' } : undefined;
}

/** Whether the server can push to the page, which no request then announces. */
export function isLive(snapshot: Snapshot): boolean {
  return (
    socketsIn(snapshot).some(({ state }) => state === 'open') ||
    snapshot.open.some(({ kind, ignored }) => kind === 'stream' && !ignored)
  );
}

/** What waiting will not mend, the gravest first. */
export function lastingGaps(snapshot: Snapshot, site: Site): (Gap & { doubt: Doubt })[] {
  const gaps: (Gap & { doubt: Doubt })[] = [];
  const heeds = (kind: Site['ignore'][number]): boolean => !site.ignore.includes(kind);
  const add = (doubt: Doubt, cause: Gap['cause'], url?: string): void => {
    if (!url || !isIgnored(site, url)) gaps.push({ doubt, cause, url });
  };
  const blockedAs = ({ method, url }: Sent): Gap['cause'] =>
    method === 'GET' && !allowedOrigins(site).includes(new URL(url).origin)
      ? 'origin_blocked'
      : 'post_blocked';
  const isAwaited = ({ kind, url }: Sent): boolean =>
    kind === 'stream' ||
    kind === 'style' ||
    (kind === 'data' && !snapshot.notes.some(({ unawaited }) => unawaited.includes(url)));

  for (const { url, state } of socketsIn(snapshot)) {
    if (state === 'failed') add('everything', 'socket_failed', url);
    if (state === 'refused' && heeds('sockets')) add('everything', 'socket_refused', url);
  }
  if (snapshot.notes.some(({ workers }) => workers > 0)) add('everything', 'worker_refused');
  for (const sent of heeds('blocked_requests') ? snapshot.blocked.filter(isAwaited) : [])
    add('everything', blockedAs(sent), sent.url);
  // A stylesheet that the server says is gone is missing for a person too.
  for (const { kind, status, url } of snapshot.failed)
    if (kind === 'style' && (status === 0 || status >= 500)) add('everything', 'style_failed', url);

  for (const url of heeds('frames') ? snapshot.unreadFrames : []) add('absence', 'frame_unread', url);
  for (const { kind, url } of snapshot.open) {
    if (kind === 'stream' && !allowedSockets(site).includes(url.replace(/^http/, 'ws')))
      add('absence', 'stream_open', url);
  }
  if (snapshot.longList && heeds('long_lists')) add('absence', 'long_list');
  if (snapshot.morePages && heeds('pagers')) add('absence', 'more_pages');

  for (const { kind, url } of snapshot.failed) if (kind === 'script') add('emptiness', 'script_failed', url);
  for (const sent of snapshot.blocked.filter((each) => !gaps.some(({ url }) => url === each.url))) {
    if (sent.kind === 'script' || sent.kind === 'data') add('emptiness', blockedAs(sent), sent.url);
  }
  return gaps;
}

/** A page whose socket is refused often falls back on polling, and so never comes to rest. The socket is the cause. */
export const refusedSocket = (snapshot: Snapshot, site: Site): Gap | undefined =>
  lastingGaps(snapshot, site).find(({ cause }) => cause === 'socket_refused');
