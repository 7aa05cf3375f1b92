import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { COLUMNS, pageSize, products, state } from './shop.js';

ModuleRegistry.registerModules([AllCommunityModule]);
document.querySelector('#app').innerHTML = '<h1>Products</h1><div id="grid" style="height:320px"></div>';
createGrid(document.querySelector('#grid'), {
  columnDefs: Object.keys(COLUMNS).map((field) => ({ field, pinned: field === 'sku', filter: true })),
  rowData: products,
  pagination: true,
  paginationPageSize: pageSize,
  paginationPageSizeSelector: [2, 10],
  loading: state === 'masked',
});
