import { addAbortListener } from 'node:events';
import { createTransport } from 'nodemailer';
import { z } from 'zod';
import type { SecretReader } from '../../domain/common/connection.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { clipBytes, oneLine } from '../plain-text.js';
import { mailSignIn } from './mail-sign-in.js';
import type { EmailSettings, Notice } from './notice.js';

const PORTS = { starttls: 587, tls: 465, none: 25 };
const MOST_SUBJECT_BYTES = 250;

const SmtpFailure = z.object({ code: z.string().optional(), responseCode: z.int().optional() }).catch({});

export async function sendEmail(
  settings: EmailSettings,
  secret: SecretReader,
  notice: Notice,
  signal: AbortSignal,
): Promise<void> {
  const { host, security, from, to, timeout } = settings;
  const transport = createTransport({
    host,
    port: settings.port ?? PORTS[security],
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    auth: await mailSignIn(settings, secret, signal),
    dnsTimeout: timeout,
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
  });
  const mail = {
    from,
    to,
    messageId: `<${notice.id}@${from.split('@').at(-1)}>`,
    headers: { 'auto-submitted': 'auto-generated' },
    // A mail reader would decode =?…?= in a subject, line breaks and all.
    subject: clipBytes(oneLine(notice.title).replaceAll('=?', '= ?'), MOST_SUBJECT_BYTES),
    text: [...notice.lines.map(oneLine), '', notice.link].join('\n'),
  };
  const { rejected } = await unlessAborted(() => transport.sendMail(mail), signal).catch((error) => {
    throw failureOf(host, error);
  });
  if (rejected.length > 0) {
    throw new ShipwatchError(
      'UPSTREAM_REFUSED',
      `${host} refused ${rejected.length} of ${to.length} recipients, and took the notice for the rest. Check the addresses in to.`,
    );
  }
}

/** Nodemailer takes no signal, so a send that is called off is left to its own timeouts. */
function unlessAborted<T>(start: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const listener = addAbortListener(signal, () => reject(signal.reason));
    start()
      .then(resolve, reject)
      .finally(() => listener[Symbol.dispose]());
  });
}

/** From the codes alone, as a server's own words can quote the credentials. */
function failureOf(host: string, error: unknown): ShipwatchError {
  const { code = 'called off', responseCode } = SmtpFailure.parse(error);
  const said = `The mail server ${host} did not take the notice (${[code, responseCode].join(' ').trim()}).`;
  if (responseCode === undefined || responseCode < 500) {
    return new ShipwatchError('UNAVAILABLE', `${said} Check host, port and security, or try later.`);
  }
  return code === 'EAUTH' || responseCode === 530
    ? new ShipwatchError(
        'BAD_CREDENTIALS',
        `${said} Check user_env, and password_env or oauth. Exchange Online takes no password by default.`,
      )
    : new ShipwatchError('UPSTREAM_REFUSED', `${said} Check security, from and to.`);
}
