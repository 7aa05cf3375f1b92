export const API_VERSION = '2026-10';

// A query may cost 1,000 points: about one for each object that it could return. These sizes come to about 900.
const LINES = `
  fragment Lines on LineItemConnection {
    nodes { sku name vendor unfulfilledQuantity requiresShipping variant { inventoryQuantity inventoryItem { tracked } } }
    pageInfo { hasNextPage endCursor }
  }`;

const PARCELS = `
  fragment Parcels on FulfillmentOrderConnection {
    nodes {
      status requestStatus createdAt updatedAt fulfillAt fulfillBy assignedLocation { name }
      deliveryMethod { methodType maxDeliveryDateTime } fulfillmentHolds { reason }
    }
    pageInfo { hasNextPage endCursor }
  }`;

const ORDER = `
  fragment OrderFacts on Order {
    legacyResourceId name test tags createdAt cancelledAt closed requiresShipping paymentGatewayNames
    displayFinancialStatus displayFulfillmentStatus displayRequestedEditStatus
    risk { recommendation }
    shippingAddress { validationResultSummary }
    originalTotalPriceSet { shopMoney { amount } }
    totalPriceSet { shopMoney { amount currencyCode } }
    fulfillments { status createdAt deliveredAt trackingInfo { company number } }
    transactions { kind status processedAt amountSet { shopMoney { amount } } }
    lineItems(first: 5) { ...Lines }
    fulfillmentOrders(first: 3) { ...Parcels }
  } ${LINES} ${PARCELS}`;

export const QUERIES = {
  Scopes: 'query Scopes { currentAppInstallation { accessScopes { handle } } }',
  Orders: `
    query Orders($search: String!) {
      orders(first: 20, sortKey: ID, query: $search) { nodes { ...OrderFacts } pageInfo { hasNextPage endCursor } }
    } ${ORDER}`,
  OneOrder: `query OneOrder($id: ID!) { order(id: $id) { ...OrderFacts } } ${ORDER}`,
  MoreLines: `
    query MoreLines($id: ID!, $after: String) {
      order(id: $id) { more: lineItems(first: 100, after: $after) { ...Lines } }
    } ${LINES}`,
  MoreParcels: `
    query MoreParcels($id: ID!, $after: String) {
      order(id: $id) { more: fulfillmentOrders(first: 50, after: $after) { ...Parcels } }
    } ${PARCELS}`,
};
