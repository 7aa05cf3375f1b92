import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, inject, test } from 'vitest';
import { diagnose } from '../../src/runtime/doctor.js';
import { portOf } from '../../src/runtime/embedded/ports.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import { outcomesIn, resumed } from '../support/delivery-suite.js';
import { newEnvironment, spawnShipwatch, suiteLifetime } from '../support/harness.js';
import { query, startPostgres } from '../support/postgres.js';

const API_KEY = 'the-api-key';
const lifetime = suiteLifetime();
const folder = mkdtempSync(join(tmpdir(), 'shipwatch-'));
lifetime.onStop(() => rmSync(folder, { recursive: true }));
const file = (name) => join(folder, name);

async function makeCertificates() {
  const make = (name, ...flags) =>
    execa(
      'openssl',
      [
        ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' '),
        ...['-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.crt`, ...flags],
      ],
      { cwd: folder },
    );
  const leaf = '-CA ca.crt -CAkey ca.key -addext basicConstraints=critical,CA:FALSE -addext'.split(' ');
  await Promise.all([make('ca'), make('other-ca')]);
  await Promise.all([
    make('server', ...leaf, 'subjectAltName=DNS:localhost'),
    make('client', ...leaf, 'extendedKeyUsage=clientAuth'),
  ]);
}

/** Passes gRPC on to the dev server, for callers with both a certificate and the key. */
async function startGate(upstreamAddress) {
  const [key, cert, ca] = ['server.key', 'server.crt', 'ca.crt'].map((name) => readFileSync(file(name)));
  const upstream = connect(`http://${upstreamAddress}`);
  const gate = createSecureServer({ key, cert, ca, requestCert: true, rejectUnauthorized: true });
  gate.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${API_KEY}`)
      return stream.respond(
        { 'content-type': 'application/grpc', 'grpc-status': 16, 'grpc-message': 'wrong key' },
        { endStream: true },
      );
    const call = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.destroy());
    let trailers = {};
    call.on('trailers', (given) => {
      trailers = given;
    });
    call.on('response', (reply) => {
      if (stream.destroyed) return;
      if ('grpc-status' in reply) return stream.respond(reply, { endStream: true });
      stream.respond(reply, { waitForTrailers: true });
      call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    stream.on('close', () => call.destroy()).pipe(call);
  });
  await once(gate.listen(0, '127.0.0.1'), 'listening');
  lifetime.onStop(() => [gate.close(), upstream.destroy()]);
  return `127.0.0.1:${portOf(gate.address())}`;
}

let environment: ReturnType<typeof readEnvironment>;
let plainUrl: string;

beforeAll(async () => {
  await makeCertificates();
  plainUrl = (await startPostgres(lifetime, { tls: { cert: file('server.crt'), key: file('server.key') } }))
    .url;
  ({ environment } = await newEnvironment(lifetime, {
    variables: {
      DATABASE_URL: `${plainUrl.replace('127.0.0.1', 'localhost')}?sslmode=verify-full&sslrootcert=${file('ca.crt')}`,
      TEMPORAL_ADDRESS: await startGate(inject('parts').temporalAddress),
      TEMPORAL_API_KEY: API_KEY,
      TEMPORAL_TLS_CLIENT_CERT_PATH: file('client.crt'),
      TEMPORAL_TLS_CLIENT_KEY_PATH: file('client.key'),
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: file('ca.crt'),
      TEMPORAL_TLS_SERVER_NAME: 'localhost',
    },
  }));
});

test('tickets are opened over mutual TLS with an API key to Temporal, and verified TLS to PostgreSQL', async () => {
  const server = await spawnShipwatch(environment, lifetime);
  expect(outcomesIn(await resumed(server, await server.approved()))).toEqual(Array(3).fill('created'));
  const ours =
    "select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'shipwatch'";
  expect(await query(plainUrl, ours)).toEqual([{ ssl: true }]);
  await server.kill('SIGTERM');
  expect(server.output()).not.toContain(API_KEY);
});

test('a wrong key, authority or name, or no certificate, is refused', async () => {
  async function refusal(part, changes) {
    const found = await diagnose(readEnvironment({ ...environment.variables, ...changes }, environment.cwd));
    const { ok, detail } = found.find(({ name }) => name === part);
    return ok ? 'accepted' : detail;
  }
  const url = environment.DATABASE_URL;
  expect(
    await Promise.all([
      refusal('temporal', {}),
      refusal('temporal', { TEMPORAL_API_KEY: 'another' }),
      refusal('temporal', { TEMPORAL_TLS_SERVER_CA_CERT_PATH: file('other-ca.crt') }),
      refusal('temporal', { TEMPORAL_TLS_SERVER_NAME: 'another.example.com' }),
      refusal('temporal', { TEMPORAL_TLS_CLIENT_CERT_PATH: '', TEMPORAL_TLS_CLIENT_KEY_PATH: '' }),
      refusal('database', { DATABASE_URL: url.replace('ca.crt', 'other-ca.crt') }),
      refusal('database', { DATABASE_URL: url.replace('localhost', '127.0.0.1') }),
    ]),
  ).toEqual(
    [
      'accepted',
      /wrong key/,
      /certificate/,
      /altnames/,
      /certificate required/,
      /certificate/,
      /altnames/,
    ].map((cause) => expect.stringMatching(cause)),
  );
});
