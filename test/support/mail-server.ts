import { once } from 'node:events';
import { SMTPServer } from 'smtp-server';
import type { Lifetime } from '../../src/runtime/lifetime.js';

export interface ReceivedMail {
  id: string;
  to: string[];
  headers: string;
  text: string;
}

function read(raw: string, to: string[]): ReceivedMail {
  const split = raw.indexOf('\r\n\r\n');
  const [headers, body] = [raw.slice(0, split), raw.slice(split + 4)];
  const encoding = /^content-transfer-encoding: (\S+)/im.exec(headers)?.[1];
  const unquoted = body
    .replaceAll('=\r\n', '')
    .replace(/=([0-9A-F]{2})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const bytes = { base64: Buffer.from(body, 'base64'), 'quoted-printable': Buffer.from(unquoted, 'latin1') }[
    encoding
  ];
  const text = (bytes?.toString() ?? body).replaceAll('\r\n', '\n').trimEnd();
  return { id: /^message-id:\s+<([^@]+)/im.exec(headers)?.[1], to, headers, text };
}

/**
 * A real SMTP server on loopback. `fault` is asked for each mail that comes: `drop_reply` keeps it and cuts the
 * connection, and a number refuses it with that code.
 */
export async function startMailServer(lifetime: Lifetime, login?: { user: string; password: string }) {
  const mails: ReceivedMail[] = [];
  const control: { fault?: (mail: ReceivedMail) => 'drop_reply' | number | undefined } = {};
  const server = new SMTPServer({
    disabledCommands: login ? ['STARTTLS'] : ['AUTH', 'STARTTLS'],
    allowInsecureAuth: true,
    onAuth: ({ username, password }, _session, done) =>
      username === login.user && password === login.password
        ? done(null, { user: username })
        : done(new Error('No')),
    disableReverseLookup: true,
    closeTimeout: 100,
    async onData(stream, session, done) {
      const chunks = await stream.toArray();
      const mail = read(
        Buffer.concat(chunks).toString(),
        session.envelope.rcptTo.map(({ address }) => address),
      );
      const fault = control.fault?.(mail);
      if (typeof fault === 'number')
        return done(Object.assign(new Error('Refused'), { responseCode: fault }));
      mails.push(mail);
      if (!fault) return done();
      for (const connection of server.connections)
        if (connection.id === session.id) connection._socket.destroy();
    },
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  lifetime.onStop(() => new Promise((resolve) => server.close(resolve)));
  const settings = {
    host: '127.0.0.1',
    port: server.server.address().port,
    security: 'none',
    from: 'shop@example.com',
  };
  return { mails, control, settings };
}
