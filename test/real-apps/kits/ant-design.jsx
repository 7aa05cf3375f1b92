import { Descriptions, Form, Modal, Switch, Table, Typography } from 'antd';
import { createRoot } from 'react-dom/client';
import { COLUMNS, pageSize, product, products, state } from './shop.js';

const Product = () => (
  <>
    <Typography.Title>Product {product.sku}</Typography.Title>
    <Descriptions layout="vertical" column={2} bordered>
      <Descriptions.Item label="Price">
        {product.was && <Typography.Text delete>{product.was}</Typography.Text>} {product.price}
      </Descriptions.Item>
      <Descriptions.Item label="Cost">{product.cost}</Descriptions.Item>
      <Descriptions.Item label="Name">{product.name}</Descriptions.Item>
      <Descriptions.Item label="Stock">{product.stock}</Descriptions.Item>
    </Descriptions>
    <Form initialValues={product}>
      <Form.Item label="Featured" name="featured">
        <Switch />
      </Form.Item>
    </Form>
  </>
);

const columns = Object.entries(COLUMNS).map(([dataIndex, title]) => ({
  dataIndex,
  title,
  sorter: true,
  fixed: dataIndex === 'sku',
}));

const List = () => (
  <>
    <Typography.Title>Products</Typography.Title>
    <Table
      rowKey="sku"
      columns={columns}
      dataSource={products}
      rowSelection={{}}
      pagination={{ pageSize }}
      scroll={{ x: 1800, y: 240 }}
      loading={state === 'masked'}
    />
    <Modal open={state === 'dialog'} title="Signed out">
      Sign in again.
    </Modal>
  </>
);

createRoot(document.querySelector('#app')).render(product ? <Product /> : <List />);
