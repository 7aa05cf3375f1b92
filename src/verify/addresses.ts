import { ShipwatchError } from '../domain/common/errors.js';
import type { Site } from './site.js';

/** Some servers decode a path before they resolve it, so an encoded `..` is no safer than a plain one. */
const DOT_SEGMENT = /(^|[/\\])\.\.?([/\\;]|$)/;
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

export function allowedOrigins(site: Site): string[] {
  return [site.origin, ...site.other_origins];
}

/** The site's listed sockets, as ws or wss URLs with no query. */
export function allowedSockets(site: Site): string[] {
  return site.read_only_sockets.map((path) =>
    withoutQuery(new URL(path, site.origin).href).replace(/^http/, 'ws'),
  );
}

/** Puts the id in a URL template as one encoded value. */
export function fillUrl(template: string, id: string): string {
  if (id.trim() === '' || DOT_SEGMENT.test(id) || UNPRINTABLE.test(id)) {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `business_id ${JSON.stringify(id)} cannot be one value in a URL. Give an id with no control character and no "." or ".." as a path step.`,
    );
  }
  return template.replaceAll('{id}', encodeURIComponent(id));
}

/** Makes any text safe in a CSS selector, inside quotes or as a name. */
export function cssEscape(text: string): string {
  return text.replace(/^\d|[^\w\u0080-\u{10ffff}]/gu, (char) => `\\${char.charCodeAt(0).toString(16)} `);
}

export function fillSelector(template: string, id: string): string {
  return template.replaceAll('{id}', cssEscape(id));
}

/** `*` stands for one path step or query value, and `**` for any number of steps. */
export function matchesAny(patterns: string[], path: string): boolean {
  return patterns.some((pattern) => {
    const source = pattern.replace(/\*\*?|[.+?^${}()|[\]\\]/g, (token) => {
      if (token === '**') return '[^?]*';
      return token === '*' ? '[^/?&;]*' : `\\${token}`;
    });
    return new RegExp(`^${source}$`).test(path);
  });
}

function isAllowed(site: Site, url: URL): boolean {
  const path = decodeURIComponent(url.pathname);
  if (url.origin !== site.origin || DOT_SEGMENT.test(path) || /[\\?]/.test(path)) return false;
  return matchesAny(site.paths, path + url.search);
}

/** The URL for a page tool's path. A GET can change things on a careless site, so it must be listed. */
export function allowedUrl(site: Site, path: string): string {
  try {
    const url = new URL(path, site.origin);
    if (isAllowed(site, url)) return site.origin + url.pathname + url.search + url.hash;
  } catch {
    throw new ShipwatchError('VALIDATION_FAILED', `${path} is not a valid path. Percent-encode it.`);
  }
  throw new ShipwatchError(
    'FORBIDDEN',
    `${path} is not among the site's allowed paths (${site.paths.join(', ') || 'none'}). Use one of those, or add it to the site's paths in shipwatch.yaml.`,
    { allowed_paths: site.paths },
  );
}

/** A URL fit for results and errors: a query that the site chose may hold a token. */
export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, '');
}
