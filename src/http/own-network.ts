// The rule on addresses: one that a shop's admin has typed must not lead into the server's own network.
import { BlockList, isIP } from 'node:net';

function listOf(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [address = '', prefix] = range.split('/');
    const family = isIP(address) === 6 ? 'ipv6' : 'ipv4';
    if (prefix === undefined) list.addAddress(address, family);
    else list.addSubnet(address, Number(prefix), family);
  }
  return list;
}

const NOT_PUBLIC = listOf([
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  // Azure's platform address, which looks public and is not.
  '168.63.129.16',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
  // Teredo and 6to4, which tunnel to an IPv4 address.
  '2001::/23',
  '2002::/16',
]);
const GLOBAL_IPV6 = listOf(['2000::/3']);

/** The IPv4 address that an IPv6 one stands for, as a mapped address or through NAT64. Any other stays as it is. */
function unwrapped(address: string): string {
  if (isIP(address) !== 6) return address;
  const plain = new URL(`http://[${address.replace(/%.*/, '')}]`).hostname.slice(1, -1);
  const [, high, low] = /^(?:::ffff|64:ff9b:):(\w+):(\w+)$/.exec(plain) ?? [];
  if (!high || !low) return plain;
  return Buffer.from(high.padStart(4, '0') + low.padStart(4, '0'), 'hex').join('.');
}

export interface Networks {
  /** The addresses and ranges that the operator has opened. */
  allowed: readonly string[];
  /** The networks that this machine is on, which may have public addresses. */
  own: readonly string[];
}

/** Judges an IP address, and never a name: a name can stand for another address at each look-up. */
export function mayDial(ip: string, { allowed, own }: Networks): boolean {
  if (!isIP(ip)) return false;
  const address = unwrapped(ip);
  const family = isIP(address) === 6 ? 'ipv6' : 'ipv4';
  const isIn = (list: BlockList): boolean => list.check(address, family);
  if (isIn(listOf(allowed))) return true;
  return !isIn(NOT_PUBLIC) && !isIn(listOf(own)) && (family === 'ipv4' || isIn(GLOBAL_IPV6));
}
