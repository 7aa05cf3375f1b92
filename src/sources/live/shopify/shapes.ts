// What Shopify's answers hold. Its lists of status words grow, so each word is read as plain text.

import { z } from 'zod';

const Time = z.iso.datetime({ offset: true }).transform(Date.parse);

export interface Connection<T> {
  nodes: T[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export function connectionOf<T>(node: z.ZodType<T>): z.ZodType<Connection<T>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ nodes: z.array(node), pageInfo });
}

export const Line = z.object({
  sku: z.string().trim().normalize().nullable(),
  name: z.string(),
  vendor: z.string().nullish(),
  unfulfilledQuantity: z.int(),
  requiresShipping: z.boolean(),
  variant: z
    .object({ inventoryQuantity: z.int().nullable(), inventoryItem: z.object({ tracked: z.boolean() }) })
    .nullable(),
});

/** A fulfillment order: the part of an order that leaves from one place. */
export const Parcel = z.object({
  status: z.string(),
  requestStatus: z.string().nullish(),
  createdAt: Time,
  updatedAt: Time,
  fulfillAt: Time.nullish(),
  fulfillBy: Time.nullable(),
  assignedLocation: z.object({ name: z.string() }).nullish(),
  deliveryMethod: z.object({ methodType: z.string(), maxDeliveryDateTime: Time.nullish() }).nullable(),
  fulfillmentHolds: z.array(z.object({ reason: z.string() })),
});
export type Parcel = z.infer<typeof Parcel>;

const Money = z.object({ shopMoney: z.object({ amount: z.coerce.number() }) });

export const Order = z.object({
  legacyResourceId: z.string().regex(/^\d+$/),
  name: z.string().min(1),
  test: z.boolean(),
  tags: z.array(z.string()),
  createdAt: Time,
  cancelledAt: Time.nullable(),
  requiresShipping: z.boolean(),
  closed: z.boolean().nullish(),
  paymentGatewayNames: z.array(z.string()).default([]),
  displayFinancialStatus: z.string().nullable(),
  displayFulfillmentStatus: z.string(),
  displayRequestedEditStatus: z.string().nullish(),
  risk: z.object({ recommendation: z.string() }).nullish(),
  shippingAddress: z.object({ validationResultSummary: z.string().nullable() }).nullish(),
  originalTotalPriceSet: Money.nullish(),
  totalPriceSet: z.object({
    shopMoney: z.object({ amount: z.string().regex(/^-?\d+(\.\d+)?$/), currencyCode: z.string() }),
  }),
  transactions: z.array(
    z.object({
      kind: z.string(),
      status: z.string(),
      processedAt: Time.nullable(),
      amountSet: Money.nullish(),
    }),
  ),
  fulfillments: z
    .array(
      z.object({
        status: z.string(),
        createdAt: Time,
        deliveredAt: Time.nullish(),
        trackingInfo: z
          .array(z.object({ company: z.string().nullable(), number: z.string().nullable() }))
          .default([]),
      }),
    )
    .default([]),
  lineItems: connectionOf(Line),
  fulfillmentOrders: connectionOf(Parcel),
});
export type Order = z.infer<typeof Order>;
