import { addAbortListener } from 'node:events';
import type { Socket } from 'node:net';
import { createTransport, type Transporter } from 'nodemailer';
import { z } from 'zod';
import type { ServiceAccess } from '../../domain/common/connection.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { oneLine } from '../../domain/common/text.js';
import { dialWithin } from '../../http/fence.js';
import type { Delivery } from '../desk.js';
import { clipBytes } from '../plain-text.js';
import type { MailSettings } from './settings.js';
import { mailSignIn } from './sign-in.js';

export interface Mail {
  /** The same on each try, so that a reader's program can drop a repeat. */
  id: string;
  to: string[];
  subject: string;
  text: string;
  headers?: Record<string, string>;
}

const PORTS = { starttls: 587, tls: 465, none: 25 };
const MOST_SUBJECT_BYTES = 250;

const SmtpFailure = z.object({ code: z.string().optional(), responseCode: z.int().optional() }).catch({});

async function connect(
  settings: MailSettings,
  access: ServiceAccess,
  signal: AbortSignal,
): Promise<Transporter> {
  const { host, security, timeout, port = PORTS[security] } = settings;
  const { fence } = access;
  return createTransport({
    host,
    port,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    auth: await mailSignIn(settings, access, signal),
    dnsTimeout: timeout,
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
    ...(fence && {
      getSocket(_options: unknown, give: (error: Error | null, socket?: { connection: Socket }) => void) {
        dialWithin(fence, host, port).then((connection) => give(null, { connection }), give);
      },
    }),
  });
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
function mailError(host: string, error: unknown): ShipwatchError {
  if (error instanceof ShipwatchError) return error;
  const { code = 'called off', responseCode } = SmtpFailure.parse(error);
  const said = `The mail server ${host} did not take the message (${[code, responseCode].join(' ').trim()}).`;
  const facts = { was_refused: responseCode !== undefined };
  if (responseCode === undefined || responseCode < 500)
    return new ShipwatchError('UNAVAILABLE', `${said} Check host, port and security, or try later.`, facts);
  return code === 'EAUTH' || responseCode === 530
    ? new ShipwatchError(
        'BAD_CREDENTIALS',
        `${said} Check the user, and the password or oauth. Exchange Online takes no password by default.`,
        facts,
      )
    : new ShipwatchError(
        'UPSTREAM_REFUSED',
        `${said} Check security, and the addresses that it is from and to.`,
        facts,
      );
}

/** Connects and signs in, and sends nothing. */
export async function checkMail(
  settings: MailSettings,
  access: ServiceAccess,
  signal: AbortSignal,
): Promise<void> {
  await unlessAborted(async () => (await connect(settings, access, signal)).verify(), signal).catch(
    (error: unknown) => {
      throw mailError(settings.host, error);
    },
  );
}

export async function sendMail(
  settings: MailSettings,
  access: ServiceAccess,
  { id, to, subject, text, headers }: Mail,
  signal: AbortSignal,
): Promise<void> {
  const { host, from } = settings;
  const mail = {
    from,
    to,
    text,
    headers,
    messageId: `<${id}@${from.split('@').at(-1)}>`,
    // A mail reader would decode =?…?= in a subject, line breaks and all.
    subject: clipBytes(oneLine(subject).replaceAll('=?', '= ?'), MOST_SUBJECT_BYTES),
  };
  const { rejected = [] } = await unlessAborted(
    async () => (await connect(settings, access, signal)).sendMail(mail),
    signal,
  ).catch((error: unknown) => Promise.reject(mailError(host, error)));
  if (rejected.length === 0) return;
  throw new ShipwatchError(
    'UPSTREAM_REFUSED',
    `${host} refused ${rejected.length} of ${to.length} recipients, and took the message for the rest. Check the addresses in to.`,
  );
}

/**
 * Tries once, and says what that proves. Nodemailer does not tell how far a broken connection had got. So the server
 * is greeted first, which keeps one that is simply away from leaving every message in doubt.
 */
export async function deliverMail(
  settings: MailSettings,
  access: ServiceAccess,
  mail: Mail,
  signal: AbortSignal,
): Promise<Delivery> {
  let mayHaveLeft = false;
  try {
    await checkMail(settings, access, signal);
    mayHaveLeft = true;
    await sendMail(settings, access, mail, signal);
    return { state: 'confirmed', external_id: null, url: null };
  } catch (error) {
    if (!(error instanceof ShipwatchError)) throw error;
    if (!mayHaveLeft || error.extra.was_refused) return { state: 'refused', error };
    return { state: 'unknown', reason: { code: 'cut_off', host: settings.host } };
  }
}
