import { StringDecoder } from 'node:string_decoder';
import type { Page } from 'playwright';
import { type Call, callNames } from './envelope.js';

export interface Wire {
  /** The calls that the page has made since its last visit, oldest first. A call is replaced whenever it changes. */
  calls(): Call[];
  forget(): void;
}

interface Transfer {
  call: Call;
  /** A piece can end in mid-character. */
  decoder: StringDecoder;
  /** Whether Chromium passes on the reply as it comes. It does not, if it had all come before it was asked to. */
  isStreamed: Promise<boolean>;
}

/**
 * Watches the replies that the page receives, and sends nothing. Playwright's own `response.body()` would not do:
 * it gives nothing of a stream that is open or broken, and may fetch the address again by itself.
 */
export async function listen(page: Page, hosts: string[]): Promise<Wire> {
  const session = await page.context().newCDPSession(page);
  const transfers = new Map<string, Transfer>();

  function update(transfer: Transfer, changes: Partial<Call>): void {
    transfer.call = { ...transfer.call, ...changes };
  }

  function append(transfer: Transfer, data: string, encoding: BufferEncoding = 'base64'): void {
    update(transfer, { body: transfer.call.body + transfer.decoder.write(Buffer.from(data, encoding)) });
  }

  /** Runs the steps of one transfer in order, after its first bytes are in place. */
  function next(requestId: string, step: (transfer: Transfer, isStreamed: boolean) => unknown): void {
    const transfer = transfers.get(requestId);
    void transfer?.isStreamed.then((isStreamed) => step(transfer, isStreamed));
  }

  session.on('Network.requestWillBeSent', ({ requestId, request: { url, postData } }) => {
    const request = new URLSearchParams(postData).get('f.req');
    if (request === null || transfers.has(requestId)) return;
    const { host, pathname, searchParams } = new URL(url);
    if (!hosts.includes(host)) return;
    const names = callNames(pathname, searchParams.get('rpcids'));
    const transfer: Transfer = {
      call: { names, request, status: 0, body: '', state: 'open' },
      decoder: new StringDecoder(),
      isStreamed: session.send('Network.streamResourceContent', { requestId }).then(
        ({ bufferedData }) => {
          append(transfer, bufferedData);
          return true;
        },
        () => false,
      ),
    };
    transfers.set(requestId, transfer);
  });
  session.on('Network.responseReceived', ({ requestId, response: { status } }) =>
    next(requestId, (transfer) => update(transfer, { status })),
  );
  session.on('Network.dataReceived', ({ requestId, data = '' }) =>
    next(requestId, (transfer) => append(transfer, data)),
  );
  session.on('Network.loadingFailed', ({ requestId }) =>
    next(requestId, (transfer) => update(transfer, { state: 'broken' })),
  );
  session.on('Network.loadingFinished', ({ requestId }) =>
    next(requestId, async (transfer, isStreamed) => {
      if (isStreamed) return update(transfer, { state: 'ended' });
      const kept = await session.send('Network.getResponseBody', { requestId }).catch(() => undefined);
      // A reply that Chromium did not keep was not cut: it is one that was never heard.
      if (!kept) return transfers.delete(requestId);
      append(transfer, kept.body, kept.base64Encoded ? 'base64' : 'utf8');
      return update(transfer, { state: 'ended' });
    }),
  );
  await session.send('Network.enable');
  return { calls: () => [...transfers.values()].map(({ call }) => call), forget: () => transfers.clear() };
}
