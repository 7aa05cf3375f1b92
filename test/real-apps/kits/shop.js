export const products = await (await fetch('/api/products')).json();
export const product = products.find(({ sku }) => location.pathname === `/product/${sku}`);
export const state = new URLSearchParams(location.search).get('state');
export const pageSize = state === 'paged' ? 2 : 10;
export const COLUMNS = { sku: 'Sku', name: 'Name', price: 'Price', stock: 'Stock' };
