import {
  Dialog,
  DialogContent,
  DialogTitle,
  FormControlLabel,
  Stack,
  Switch,
  TextField,
  Typography,
} from '@mui/material';
import { DataGrid } from '@mui/x-data-grid';
import { createRoot } from 'react-dom/client';
import { COLUMNS, pageSize, product, products, state } from './shop.js';

const Product = () => (
  <>
    <Typography variant="h4">Product {product.sku}</Typography>
    <Stack direction="row" spacing={2}>
      <Typography>Price</Typography>
      {product.was && <Typography sx={{ textDecoration: 'line-through' }}>{product.was}</Typography>}
      <Typography>{product.price}</Typography>
    </Stack>
    <TextField label="Cost" defaultValue={product.cost} margin="normal" />
    <FormControlLabel control={<Switch defaultChecked={product.featured} />} label="Featured" />
  </>
);
const columns = Object.entries(COLUMNS).map(([field, headerName]) => ({ field, headerName, width: 150 }));
const List = () => (
  <>
    <Typography variant="h4">Products</Typography>
    <div style={{ height: 400 }}>
      <DataGrid
        rows={products}
        columns={columns}
        getRowId={(r) => r.sku}
        checkboxSelection
        loading={state === 'masked'}
        slotProps={{ loadingOverlay: { variant: 'circular-progress' } }}
        initialState={{ pagination: { paginationModel: { pageSize } } }}
        pageSizeOptions={[2, 10]}
      />
    </div>
    <Dialog open={state === 'dialog'}>
      <DialogTitle>Signed out</DialogTitle>
      <DialogContent>Sign in again.</DialogContent>
    </Dialog>
  </>
);
createRoot(document.querySelector('#app')).render(product ? <Product /> : <List />);
