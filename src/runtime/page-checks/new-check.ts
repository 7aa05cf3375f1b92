import { Document, visit } from 'yaml';
import { ShipwatchError } from '../../domain/common/errors.js';
import { parseInput } from '../../domain/common/text.js';
import type { StorageState } from '../../domain/page-checks/storage-state.js';
import { draftCheck } from '../../verify/drafting/draft.js';
import { Site } from '../../verify/site.js';
import type { Environment } from '../environment.js';
import { readSettings, writeSetting } from '../settings-file.js';
import { createPageChecker } from './page-checker.js';

export interface NewCheck {
  name: string;
  url: string;
  id: string;
  expected: Record<string, string>;
  site?: string;
  session: StorageState | null;
  trustPost?: string[];
  trustSocket?: string[];
  /** Paths, or words of a site's `ignore`. */
  ignore?: string[];
  save?: boolean;
}

const LISTS = ['other_origins', 'read_only_posts', 'read_only_sockets', 'long_polls', 'ignore'] as const;

/** The site of that name, or else the one with the page's origin, or else a new one named after its host. */
function siteFor(
  sites: Record<string, Site>,
  { url, site: named, session }: NewCheck,
): { siteName: string; site: Site; isNew: boolean } {
  const { origin, host } = new URL(url);
  const siteName =
    named ?? Object.keys(sites).find((name) => sites[name]?.origin === origin) ?? host.replace(/\W+/g, '-');
  const site = Object.hasOwn(sites, siteName) ? sites[siteName] : undefined;
  if (!site)
    return { siteName, site: parseInput(Site, { origin, session: session ? 'user' : 'none' }), isNew: true };
  if (site.origin !== origin)
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `The site ${siteName} is at ${site.origin}. Name another with --site.`,
    );
  if ((site.session === 'user') === (session !== null)) return { siteName, site, isNew: false };
  const detail = session
    ? `The site ${siteName} is checked as a visitor. Leave the sign-in out, or name a new site with --site.`
    : `The site ${siteName} is checked signed in, and a saved sign-in never leaves the server. Add --login, or --state FILE.`;
  throw new ShipwatchError('VALIDATION_FAILED', detail);
}

function asYaml(entries: object): string {
  const document = new Document(entries);
  visit(document, {
    Map(_, node, ancestors) {
      // One line for each locator and assertion.
      node.flow = ancestors.length > 5;
    },
  });
  return document.toString({ lineWidth: 0 }).trimEnd();
}

/** Looks at the page in a browser of this process. Gives the entry, and what its site must have. */
export async function newCheck(environment: Environment, request: NewCheck) {
  const { name, trustPost = [], trustSocket = [], ignore = [] } = request;
  const settings = readSettings(environment);
  if (request.save && Object.hasOwn(settings.checks, name))
    throw new ShipwatchError(
      'ALREADY_EXISTS',
      `There is a check named ${name}. Take another name, or remove that one.`,
    );
  const { siteName, site: before, isNew } = siteFor(settings.sites, request);
  const told = parseInput(Site, {
    ...before,
    read_only_posts: [...before.read_only_posts, ...trustPost],
    read_only_sockets: [...before.read_only_sockets, ...trustSocket],
    long_polls: [...before.long_polls, ...ignore.filter((each) => each.startsWith('/'))],
    ignore: [...before.ignore, ...ignore.filter((each) => !each.startsWith('/'))],
  });
  const checker = createPageChecker(environment, settings);
  const { site, check } = await draftCheck(checker, { ...request, siteName, site: told }).finally(() =>
    checker.close(),
  );

  const grown = LISTS.map((key) => [key, [...new Set(site[key])]] as const).filter(
    ([key, list]) => list.length > before[key].length,
  );
  const siteKeys = {
    ...(isNew && { origin: site.origin, session: site.session }),
    ...Object.fromEntries(grown),
  };
  const entries = {
    ...(Object.keys(siteKeys).length > 0 && { sites: { [siteName]: siteKeys } }),
    checks: { [name]: check },
  };
  let file: string | null = null;
  if (request.save) {
    for (const [key, value] of Object.entries(siteKeys))
      writeSetting(environment, ['sites', siteName, key], value);
    file = writeSetting(environment, ['checks', name], check);
  }
  return { site: siteName, entries, yaml: asYaml(entries), file };
}
