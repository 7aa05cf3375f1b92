import ElementPlus from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp } from 'vue/dist/vue.esm-bundler.js';
import * as shop from './shop.js';

const template = `
  <template v-if="product">
    <h1>Product {{ product.sku }}</h1>
    <el-descriptions direction="vertical" :column="2" border>
      <el-descriptions-item label="Price"><el-text v-if="product.was" tag="del">{{ product.was }}</el-text> {{ product.price }}</el-descriptions-item>
      <el-descriptions-item label="Cost">{{ product.cost }}</el-descriptions-item>
      <el-descriptions-item label="Name">{{ product.name }}</el-descriptions-item>
      <el-descriptions-item label="Stock">{{ product.stock }}</el-descriptions-item>
    </el-descriptions>
    <el-form><el-form-item label="Featured"><el-switch :model-value="product.featured" /></el-form-item></el-form>
  </template>
  <template v-else>
    <h1>Products</h1>
    <el-table v-loading="state === 'masked'" :data="products.slice(0, pageSize)" height="250" stripe>
      <el-table-column v-for="(label, prop) in COLUMNS" :prop="prop" :label="label" :fixed="prop === 'sku'" sortable />
    </el-table>
    <el-pagination layout="total, prev, pager, next" :total="products.length" :page-size="pageSize" />
    <el-dialog :model-value="state === 'dialog'" title="Signed out">Sign in again.</el-dialog>
  </template>`;

createApp({ template, data: () => ({ ...shop }) })
  .use(ElementPlus)
  .mount('#app');
