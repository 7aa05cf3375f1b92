import { z } from 'zod';

/** What a document's scripts have asked for, as far as the network does not show it. */
export const Notes = z.object({
  /** Short timers that are still to fire. */
  timers: z.int(),
  workers: z.int(),
  sockets: z.array(z.object({ url: z.string(), state: z.enum(['refused', 'connecting', 'open', 'failed']) })),
  /** The URLs of requests whose replies the page does not wait for, such as analytics. */
  unawaited: z.array(z.string()),
});
export type Notes = z.output<typeof Notes>;

/**
 * Runs before the page's scripts, in every frame. It takes away the ways onto the network that the guard cannot
 * hold from outside, and keeps the notes. They are asked for by an event, which reaches it from another world.
 */
export function keepNotes(listedSockets: string[], ignoresWorkers: boolean): void {
  const SHORT_MS = 2000;
  const timers = new Set<unknown>();
  const sockets = new Map<string, Notes['sockets'][number]['state']>();
  const fetches = new Map<string, boolean>();
  let workers = 0;

  const { construct, apply } = Reflect;
  function wrap(owner: object, name: string, traps: ProxyHandler<(...args: unknown[]) => unknown>): void {
    const native = Reflect.get(owner, name);
    if (!native) return;
    // A handler that inherited could be given a trap by the page, and would hand it the native function.
    const wrapped = new Proxy(native, Object.setPrototypeOf(traps, null));
    Reflect.set(owner, name, wrapped);
    if (native.prototype) native.prototype.constructor = wrapped;
  }

  function closeSideDoors(): void {
    for (const name of ['Worker', 'SharedWorker']) {
      // This script cannot reach into a worker, so none may start.
      Reflect.set(globalThis, name, function refused() {
        workers += 1;
        throw new DOMException('Workers are not allowed in a page check', 'SecurityError');
      });
      if (ignoresWorkers) Reflect.deleteProperty(globalThis, name);
    }
    for (const name of ['WebSocketStream', 'WebTransport'].filter((each) => each in globalThis)) {
      Reflect.set(globalThis, name, function refused(url: unknown) {
        sockets.set(String(url).replace(/[?#].*/, ''), 'refused');
        throw new DOMException(`${name} is not allowed in a page check`, 'SecurityError');
      });
    }
    for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection'])
      Reflect.deleteProperty(globalThis, name);
    if (globalThis.ServiceWorkerContainer)
      Reflect.deleteProperty(ServiceWorkerContainer.prototype, 'register');
  }

  /** The page may later replace any built-in, so the decision uses only those taken here. */
  function holdSockets(): void {
    const NativeUrl = URL;
    const parts = Object.getOwnPropertyDescriptors(URL.prototype);
    const urlPart = (url: URL, part: 'href' | 'origin' | 'pathname'): string =>
      apply(parts[part].get ?? String, url, []);
    const listed = Object.create(null);
    for (const url of listedSockets) listed[url] = listed[url.replace('ws', 'http')] = true;
    wrap(globalThis, 'WebSocket', {
      construct(native, args, kind) {
        const asked = new NativeUrl(`${args[0]}`, document.baseURI);
        const url = urlPart(asked, 'origin') + urlPart(asked, 'pathname');
        if (listed[url] !== true) {
          sockets.set(url, 'refused');
          // It fails at the guard's proxy, as a socket fails whose server is down.
          return construct(native, ['wss://refused.invalid/'], kind);
        }
        const socket: WebSocket = construct(native, [urlPart(asked, 'href'), args[1] ?? []], kind);
        sockets.set(url, 'connecting');
        socket.addEventListener('open', () => sockets.set(url, 'open'));
        socket.addEventListener('close', ({ wasClean }) => sockets.set(url, wasClean ? 'open' : 'failed'));
        return socket;
      },
    });
  }

  /** A timer that keeps coming back is a clock or a poll, and would be waited for without end. */
  function followTimers(): void {
    const history = new Map<string, { times: number; first: number }>();
    let firing: { source: string; key: string } | undefined;
    for (const name of ['setTimeout', 'setInterval']) {
      wrap(globalThis, name, {
        apply(native, _, [work, delay, ...rest]) {
          if (Number(delay) > SHORT_MS) return native(work, delay, ...rest);
          const source = String(work).slice(0, 200);
          // A clock may set itself again with another delay each time.
          const key = firing?.source === source ? firing.key : `${delay} ${source}`;
          const { times = 0, first = performance.now() } = history.get(key) ?? {};
          history.set(key, { times: times + 1, first });
          const fire = (...args: unknown[]): void => {
            timers.delete(id);
            firing = { source, key };
            try {
              if (typeof work === 'function') apply(work, globalThis, args);
            } finally {
              firing = undefined;
            }
          };
          const id = native(typeof work === 'function' ? fire : work, delay, ...rest);
          if (typeof work !== 'function') native(fire, delay);
          if (times < 2 || performance.now() - first < 1000) timers.add(id);
          return id;
        },
      });
      wrap(globalThis, name.replace('set', 'clear'), {
        apply(native, _, [id]) {
          timers.delete(id);
          return native(id);
        },
      });
    }
  }

  function followFetches(): void {
    wrap(globalThis, 'fetch', {
      apply(native, _, [input, init]) {
        const reply = native(input, init);
        const address = input instanceof Request ? input.url : String(input);
        if (!(reply instanceof Promise) || !URL.canParse(address, document.baseURI)) return reply;
        const { origin, pathname } = new URL(address, document.baseURI);
        const url = origin + pathname;
        fetches.set(url, fetches.get(url) ?? false);
        if (Object(init).keepalive || Object(input).keepalive) return reply;
        // `await` calls `then` only on a promise whose constructor is not Promise.
        Object.defineProperty(reply, 'constructor', { value: undefined, writable: true });
        wrap(reply, 'then', {
          apply(then, promise, handlers) {
            if (handlers[0]) fetches.set(url, true);
            return apply(then, promise, handlers);
          },
        });
        return reply;
      },
    });
  }

  closeSideDoors();
  holdSockets();
  followTimers();
  followFetches();
  // A closed shadow tree shows to a person, so a check must be able to read it.
  wrap(Element.prototype, 'attachShadow', {
    apply: (native, host, [options]) => apply(native, host, [{ ...Object(options), mode: 'open' }]),
  });
  // A tab's name would outlast the page that set it.
  if (window === top) window.name = '';

  addEventListener('shipwatch:ask', () => {
    const notes: Notes = {
      timers: timers.size,
      workers,
      sockets: [...sockets].map(([url, state]) => ({ url, state })),
      unawaited: [...fetches].flatMap(([url, awaited]) => (awaited ? [] : url)),
    };
    dispatchEvent(new CustomEvent('shipwatch:notes', { detail: notes }));
  });
}
