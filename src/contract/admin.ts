import { z } from 'zod';
import { OrderId, text, writtenText } from '../domain/common/text.js';
import { Freshness } from '../domain/orders/criteria.js';
import { Role, TokenInfo } from '../domain/shops/access.js';
import { ShopId, ShopRules } from '../domain/shops/shop.js';
import { ANY_ROLE, type Endpoint, shopField } from './endpoint.js';

const ShopName = writtenText(100).trim().optional().describe('What the console calls it.');

const ShopInfo = z.object({
  id: z.string(),
  name: z.string().nullable(),
  ...ShopRules.shape,
  freshness: Freshness,
});

export const adminEndpoints = {
  listShops: {
    method: 'GET',
    path: '/v1/shops',
    summary: 'The shops that this token may see',
    roles: ANY_ROLE,
    input: z.strictObject({}),
    output: z.object({ items: z.array(ShopInfo) }),
  },
  addShop: {
    method: 'POST',
    path: '/v1/shops',
    summary: 'Add a shop',
    roles: ['admin'],
    input: z.strictObject({
      id: ShopId,
      name: ShopName,
      ...ShopRules.partial().shape,
      time_zone: ShopRules.shape.time_zone,
    }),
    output: ShopInfo,
  },
  setShop: {
    method: 'PATCH',
    path: '/v1/shops/{shop}',
    summary: "Change a shop's rules",
    roles: ['admin'],
    input: z.strictObject({ shop: ShopId, name: ShopName, ...ShopRules.partial().shape }),
    output: ShopInfo,
  },
  removeShop: {
    method: 'DELETE',
    path: '/v1/shops/{shop}',
    summary: 'Remove a shop, with its people, tokens, schedules and connections. Its id cannot be used again',
    roles: ['admin'],
    input: z.strictObject({ shop: ShopId }),
    output: z.object({ removed: z.string() }),
  },
  createToken: {
    method: 'POST',
    path: '/v1/tokens',
    summary: 'Make a token. It is shown this once',
    roles: ['admin'],
    input: z.strictObject({ ...shopField, role: Role, name: text(100) }),
    output: TokenInfo.extend({ token: z.string() }),
  },
  listTokens: {
    method: 'GET',
    path: '/v1/tokens',
    summary: 'List tokens, without their secrets',
    roles: ['admin'],
    input: z.strictObject(shopField),
    output: z.object({ items: z.array(TokenInfo) }),
  },
  revokeToken: {
    method: 'DELETE',
    path: '/v1/tokens/{id}',
    summary: 'Revoke a token, and every proof signed for it',
    roles: ['admin'],
    input: z.strictObject({ id: text(100) }),
    output: TokenInfo,
  },
  eraseOrderText: {
    method: 'POST',
    path: '/v1/orders/{order_id}/erase',
    summary: "Erase an order's notes and product names, wherever they are kept",
    roles: ['admin'],
    input: z.strictObject({ ...shopField, order_id: OrderId }),
    output: z.object({ erased: z.string() }),
  },
} as const satisfies Record<string, Endpoint>;
