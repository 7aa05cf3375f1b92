import { ShipwatchError } from '../domain/common/errors.js';
import type { ListedCheck } from '../domain/page-checks/after.js';
import { listValueNames } from './assertions/claims.js';
import type { Check, Registry } from './settings.js';
import type { Site } from './site.js';

/** A site that lists its shops does not exist for the others. */
export function sitesForShop(registry: Registry, shop: string): Map<string, Site> {
  return new Map(Object.entries(registry.sites).filter(([, site]) => site.shops?.includes(shop) ?? true));
}

export function checksForShop(registry: Registry, shop: string): Map<string, Check> {
  const sites = sitesForShop(registry, shop);
  return new Map(Object.entries(registry.checks).filter(([, check]) => sites.has(check.site)));
}

export function listedChecks(checks: Iterable<[string, Check]>): ListedCheck[] {
  return [...checks].map(([name, { site, assert, after }]) => ({
    name,
    site,
    values: listValueNames(assert),
    after,
  }));
}

function unknown(
  code: 'UNKNOWN_SITE' | 'UNKNOWN_ACTION',
  name: string,
  known: string[],
  { editProblem }: Registry,
): ShipwatchError {
  const [noun, section] = code === 'UNKNOWN_SITE' ? ['site', 'sites'] : ['action', 'checks'];
  return new ShipwatchError(
    code,
    `No ${noun} is named ${name}. Known: ${known.join(', ') || 'none'}. ${editProblem ?? `Add it under ${section} in shipwatch.yaml.`}`,
    { known },
  );
}

export function findSite(registry: Registry, shop: string, name: string): Site {
  const sites = sitesForShop(registry, shop);
  const site = sites.get(name);
  if (!site) throw unknown('UNKNOWN_SITE', name, [...sites.keys()], registry);
  return site;
}

export function findCheck(registry: Registry, shop: string, action: string): { site: Site; check: Check } {
  const checks = checksForShop(registry, shop);
  const check = checks.get(action);
  if (!check) throw unknown('UNKNOWN_ACTION', action, [...checks.keys()], registry);
  return { check, site: findSite(registry, shop, check.site) };
}
