import { getProxyForUrl } from 'proxy-from-env';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** By HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A proxy's loopback is not this machine's, so that is never sent to one. */
export function systemProxyFor(url: string): string {
  return LOOPBACK.test(new URL(url).hostname) ? '' : getProxyForUrl(url);
}
