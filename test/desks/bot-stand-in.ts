import { createHmac, randomUUID } from 'node:crypto';
import { startFaultProxy } from '../support/fault-proxy.js';
import { listen } from '../support/listen.js';

const sign = (key, text) => createHmac('sha256', key).update(text).digest('base64');
const isFresh = (ms) => Math.abs(Date.now() - ms) < 3_600_000;

/** Each gives the text that it would show, or the error that it sends with a 200. */
const BOTS = {
  slack: { ok: 'ok', read: (body) => ({ text: body.text }) },
  feishu: {
    ok: '{"code":0}',
    read: ({ timestamp, sign: given, content }, _, secret) =>
      isFresh(timestamp * 1000) && given === sign(`${timestamp}\n${secret}`, '')
        ? { text: content.text }
        : { error: { code: 19021 } },
  },
  dingtalk: {
    ok: '{"errcode":0}',
    read: (body, { timestamp, sign: given }, secret) =>
      isFresh(timestamp) && given === sign(secret, `${timestamp}\n${secret}`)
        ? { text: body.text.content }
        : { error: { errcode: 310000 } },
  },
  wecom: {
    ok: '{"errcode":0}',
    read: ({ text }) =>
      Buffer.byteLength(text.content) <= 2048 ? { text: text.content } : { error: { errcode: 40058 } },
  },
};

/** A chat bot's webhook, behind a fault proxy. */
export async function startBot(kind: keyof typeof BOTS) {
  const [key, secret] = [randomUUID(), randomUUID()];
  const texts: string[] = [];
  const server = await listen((request, body, response) => {
    const query = Object.fromEntries(new URL(request.url, 'http://bot').searchParams);
    if (query.key !== key) return response.writeHead(404).end();
    const { text, error } = BOTS[kind].read(JSON.parse(body), query, secret);
    if (!error) texts.push(text);
    response.end(error ? JSON.stringify(error) : BOTS[kind].ok);
  });
  const proxy = await startFaultProxy(server.url);
  const signing = ['feishu', 'dingtalk'].includes(kind) ? { secret_env: 'BOT_SECRET' } : {};
  return {
    /** As written in shipwatch.yaml. */
    settings: { kind, url_env: 'BOT_URL', ...signing },
    env: { BOT_URL: `${proxy.url}/send?key=${key}`, BOT_SECRET: secret },
    key,
    proxy,
    texts: () => texts,
    close: () => Promise.all([proxy.close(), server.close()]),
  };
}
