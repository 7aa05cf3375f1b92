import { z } from 'zod';
import { BaseUrl, SecretName } from '../../domain/common/connection.js';
import { OrderStatus } from '../../domain/imports/records.js';

const ShopifySettings = z
  .strictObject({
    kind: z.literal('shopify'),
    url: BaseUrl,
    client_id_env: SecretName.optional(),
    client_secret_env: SecretName.optional(),
    /** The lasting token of an app made before 2026. */
    token_env: SecretName.optional(),
  })
  .refine(
    ({ token_env, client_id_env, client_secret_env }) =>
      token_env ? !client_id_env && !client_secret_env : client_id_env && client_secret_env,
    { path: ['token_env'], error: 'Give client_id_env and client_secret_env, or else token_env.' },
  );
export type ShopifySettings = z.infer<typeof ShopifySettings>;

const WooCommerceSettings = z.strictObject({
  kind: z.literal('woocommerce'),
  url: BaseUrl,
  key_env: SecretName,
  secret_env: SecretName,
  /** What the statuses that plug-ins add mean. */
  statuses: z.record(z.string(), OrderStatus).optional(),
});
export type WooCommerceSettings = z.infer<typeof WooCommerceSettings>;

/** `shops.<id>.source` in shipwatch.yaml. */
export const SourceSettings = z.discriminatedUnion('kind', [ShopifySettings, WooCommerceSettings]);
export type SourceSettings = z.infer<typeof SourceSettings>;

interface SourceGuide {
  title: string;
  steps: string[];
  scopes: { name: string; why: string; required: boolean }[];
  example: SourceSettings;
}

/** What a person is shown when connecting a shop. */
export const SOURCE_GUIDES: Record<SourceSettings['kind'], SourceGuide> = {
  shopify: {
    title: 'Shopify',
    steps: [
      'At dev.shopify.com, signed in to the organisation that owns the store, create an app.',
      'Create a version of the app with the scopes below, and release it.',
      "Under the app's protected customer data, switch on level 1. Orders count as such data. No name, address, email or phone field is needed.",
      'Install the app on the store.',
      "Copy the client ID and secret from the app's Settings into two environment variables.",
      "Use the store's myshopify.com address. An app made before 2026 may give its lasting token as token_env instead.",
    ],
    scopes: [
      { name: 'read_orders', why: 'orders and their payments', required: true },
      { name: 'read_products', why: 'stock', required: true },
      {
        name: 'read_merchant_managed_fulfillment_orders',
        why: 'holds, pick-ups and ship-by dates',
        required: true,
      },
      { name: 'read_third_party_fulfillment_orders', why: 'holds at a fulfilment service', required: false },
      {
        name: 'read_all_orders',
        why: "orders older than 60 days. Request it from Shopify first, in the app's API access; a version that lists it before then is refused",
        required: false,
      },
    ],
    example: {
      kind: 'shopify',
      url: 'https://example.myshopify.com',
      client_id_env: 'SHOPIFY_CLIENT_ID',
      client_secret_env: 'SHOPIFY_CLIENT_SECRET',
    },
  },
  woocommerce: {
    title: 'WooCommerce',
    steps: [
      'In WordPress, open WooCommerce > Settings > Advanced > REST API, and add a key.',
      'Choose a user who may manage the shop, and the permission Read.',
      'Copy the consumer key and secret into two environment variables.',
      'The shop needs HTTPS, and any setting but Plain under Settings > Permalinks.',
    ],
    scopes: [{ name: 'Read', why: 'orders, products and stock', required: true }],
    example: {
      kind: 'woocommerce',
      url: 'https://shop.example.com',
      key_env: 'WOO_KEY',
      secret_env: 'WOO_SECRET',
    },
  },
};
