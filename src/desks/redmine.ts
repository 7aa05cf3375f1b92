import { z } from 'zod';
import type { ServiceAccess } from '../domain/common/connection.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { oneLine } from '../domain/common/text.js';
import type { DeskRef, DeskTicket } from '../domain/tickets/desk-ticket.js';
import { below, bodyOf, type Reply, read, request } from '../http/request.js';
import { deliveryOf, failedDelivery } from './delivery.js';
import type { Delivery, Desk } from './desk.js';
import { clipBytes, inert, MOST_BODY_BYTES, subjectOf } from './plain-text.js';
import type { RedmineSettings } from './settings.js';

const MOST_SUBJECT_CHARS = 255;
const MARKER_START = '[shipwatch:';
/** The marker is in both, so that it outlives an edit to either. */
const MARKED_FIELDS = ['subject', 'description'] as const;
const ACTIVE = 1;

const Issue = z.object({ id: z.int(), subject: z.string(), description: z.string().nullish() });
const Made = z.object({ issue: Issue });
const Issues = z.object({ issues: z.array(Issue), total_count: z.int() });
const Rejected = z.object({ errors: z.array(z.string()) });
const Me = z.object({ user: z.object({ login: z.string() }) });
const Project = z.object({ project: z.object({ name: z.string(), status: z.int() }) });

function markerOf({ key }: DeskTicket): string {
  return `${MARKER_START}${key}]`;
}

function withoutMarkers(text: string): string {
  return text.replaceAll(MARKER_START, MARKER_START.replace('[', '［'));
}

function issueOf(ticket: DeskTicket): { subject: string; description: string } {
  const marker = markerOf(ticket);
  const subject = withoutMarkers(subjectOf(ticket, MOST_SUBJECT_CHARS - marker.length - 1));
  // The API does not say how text is formatted. Textile and CommonMark obey the <pre>, and Markdown the indent.
  const indented = ticket.lines.map((line) => `    ${withoutMarkers(inert(line))}`).join('\n');
  const parts = ['<pre>', clipBytes(indented, MOST_BODY_BYTES), '</pre>', ticket.link, marker];
  return { subject: `${subject} ${marker}`, description: parts.join('\n\n') };
}

export function redmineDesk(settings: RedmineSettings, { secret, fence }: ServiceAccess): Desk {
  const { project, key_env, timeout } = settings;
  const advice = `Check that Redmine's REST API is on, and that ${key_env} is the key of a user who may view and add issues in the project ${project}.`;
  const at = (path: string, query?: Record<string, string>): URL => below(settings.url, path, query);
  const refOf = (id: number): DeskRef => ({ external_id: String(id), url: at(`/issues/${id}`).href });

  function call(url: URL, signal?: AbortSignal, body?: string): Promise<Reply> {
    return request({ fence, url, headers: { 'x-redmine-api-key': secret(key_env) }, body, timeout, signal });
  }

  async function create(ticket: DeskTicket, signal: AbortSignal): Promise<Delivery> {
    const body = JSON.stringify({ issue: issueOf(ticket) });
    const reply = await call(at(`/projects/${project}/issues.json`), signal, body);
    const made = bodyOf(reply, Made);
    const reasons = bodyOf(reply, Rejected)?.errors.join('; ');
    const next = reasons
      ? `It said: ${clipBytes(oneLine(reasons), 300)}. Give those fields a default in Redmine, or make them optional.`
      : advice;
    return deliveryOf(reply, made && refOf(made.issue.id), next);
  }

  /** In every project, as issues get moved, and oldest first, as they get copied. */
  async function search(
    field: (typeof MARKED_FIELDS)[number],
    ticket: DeskTicket,
    signal: AbortSignal,
  ): Promise<DeskRef | null> {
    const query = { [field]: `~${ticket.key}`, status_id: '*', sort: 'id', limit: '100' };
    for (let offset = 0; ; ) {
      const reply = await call(at('/issues.json', { ...query, offset: String(offset) }), signal);
      const { issues, total_count } = read(reply, Issues, advice);
      const hit = issues.find((issue) => issue[field]?.includes(markerOf(ticket)));
      if (hit) return refOf(hit.id);
      offset += issues.length;
      if (issues.length === 0 || offset >= total_count) return null;
    }
  }

  /** Redmine takes a wrong key for a visitor, and lists nothing, with a 200, to whoever may see nothing. */
  async function proveAccess(signal?: AbortSignal): Promise<string> {
    const { user } = read(await call(at('/users/current.json'), signal), Me, advice);
    read(await call(at(`/projects/${project}/issues.json`, { limit: '1' }), signal), Issues, advice);
    return user.login;
  }

  return {
    dropsRepeatsForMs: 0,
    send: (ticket, signal) => create(ticket, signal).catch(failedDelivery),

    async lookUp(ticket, signal) {
      for (const field of MARKED_FIELDS) {
        const found = await search(field, ticket, signal);
        if (found) return found;
      }
      await proveAccess(signal);
      return null;
    },

    async check() {
      const login = await proveAccess();
      const { name, status } = read(await call(at(`/projects/${project}.json`)), Project, advice).project;
      if (status !== ACTIVE) {
        throw new ShipwatchError(
          'UPSTREAM_REFUSED',
          `The Redmine project ${project} is closed. Reopen it, or name another.`,
        );
      }
      return `Redmine knows the key as ${login}, who may view the issues of ${name}. The right to add one was not tried.`;
    },

    page(externalId) {
      const { origin, pathname } = at(`/issues/${encodeURIComponent(externalId)}`);
      return {
        origin,
        path: pathname,
        ready: '#content div.issue.details',
        subject_selector: '#content div.issue.details div.subject h3',
        sign_in_path: at('/login').pathname,
      };
    },
  };
}
