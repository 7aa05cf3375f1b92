import type { ServiceAccess } from '../../domain/common/connection.js';
import type { OrderSource } from './order-source.js';
import type { SourceSettings } from './settings.js';
import { shopifySource } from './shopify/source.js';
import { wooCommerceSource } from './woocommerce/source.js';

/** Makes no request yet. Keep the result, as it holds Shopify's token for the day. */
export function connectSource(settings: SourceSettings, access: ServiceAccess): OrderSource {
  switch (settings.kind) {
    case 'shopify':
      return shopifySource(settings, access);
    case 'woocommerce':
      return wooCommerceSource(settings, access);
  }
}
