import { startFaultProxy } from '../support/fault-proxy.js';
import { listen } from '../support/listen.js';

/** As much of Redmine as tickets and page checks use. It has no idempotency: every send makes an issue. */
export async function startRedmineStandIn() {
  const issues: { id: number; subject: string; description: string }[] = [];
  const server = await listen((request, body, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://redmine');
    const json = (value: object) => response.end(JSON.stringify(value));
    if (request.method === 'POST') {
      issues.push({ id: issues.length + 1, ...JSON.parse(body).issue });
      return json({ issue: issues.at(-1) });
    }
    if (pathname === '/users/current.json') return json({ user: { login: 'shipwatch' } });
    if (pathname.endsWith('/issues.json')) {
      const field = searchParams.has('subject') ? 'subject' : 'description';
      const wanted = searchParams.get(field)?.slice(1);
      const found = issues.filter((issue) => wanted && issue[field].includes(wanted));
      return json({ issues: found, total_count: found.length });
    }
    const issue = issues.find(({ id }) => pathname === `/issues/${id}`);
    if (!issue) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(
      `<div id="content"><div class="issue details"><div class="subject"><h3>${issue.subject}</h3></div></div></div>`,
    );
  });
  const proxy = await startFaultProxy(server.url);
  return {
    settings: { kind: 'redmine', url: proxy.url, project: 'late', key_env: 'REDMINE_KEY' },
    env: { REDMINE_KEY: 'any' },
    proxy,
    tickets: () =>
      issues.map(({ subject, description }) => ({
        order_id: /TK-(\w+)/.exec(subject)?.[1],
        link: /^http\S+$/m.exec(description)?.[0],
      })),
    close: () => Promise.all([proxy.close(), server.close()]),
  };
}
