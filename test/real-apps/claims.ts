// What is true and false of the records in `apps.ts`. A claim is an id, and the values that are intended for it.
export type App = 'django' | 'streamlit' | 'temporal' | 'redmine' | 'optuna' | (typeof KITS)[number];
/** These show the same shop, each in its own components. */
const KITS = ['nicegui', 'ag_grid', 'element_plus', 'ant_design', 'mui'] as const;
const WITH_FORMS = KITS.filter((kit) => kit !== 'ag_grid');
export type Claim = [id: string, intended?: Record<string, string | number | boolean>];

/** For `check new`: app, page and name. Then ids with values: the one on that page, a true claim, and a false one. */
export const DRAFTED: [App, string, string, [string, string], ...[string, string][]][] = [
  [
    'django',
    '/admin/auth/product/SKU-2/change/',
    'price',
    ['SKU-2', '79'],
    ['SKU-10', '1234.5'],
    ['SKU-30', '79'],
  ],
  [
    'django',
    '/admin/auth/product/SKU-2/change/',
    'status',
    ['SKU-2', 'On sale'],
    ['SKU-10', 'Draft'],
    ['SKU-10', 'On sale'],
  ],
  [
    'django',
    '/admin/auth/product/SKU-2/change/',
    'name',
    ['SKU-2', 'Kettle'],
    ['SKU-30', '青花瓷杯'],
    ['SKU-3', '青花瓷杯'],
  ],
  ['django', '/admin/auth/product/', 'price', ['SKU-2', '79'], ['SKU-30', '179'], ['SKU-3', '179']],
  ['django', '/admin/auth/product/', 'status', ['SKU-2', 'On sale'], ['SKU-10', 'Draft'], ['SKU-1', 'Draft']],
  [
    'django',
    '/admin/auth/product/?q=SKU-2',
    'name',
    ['SKU-2', 'Kettle'],
    ['SKU-10', 'Teapot'],
    ['SKU-1', 'Teapot'],
  ],
  ['streamlit', '/?sku=SKU-2', 'price', ['SKU-2', '79'], ['SKU-10', '1234.5'], ['SKU-30', '79']],
  ['streamlit', '/?sku=SKU-2', 'stock', ['SKU-2', '12'], ['SKU-30', '4'], ['SKU-30', '7']],
  ['streamlit', '/?sku=SKU-2', 'name', ['SKU-2', 'Kettle'], ['SKU-30', '青花瓷杯'], ['SKU-3', '青花瓷杯']],
  ['streamlit', '/?sku=SKU-2', 'units', ['SKU-2', '12'], ['SKU-30', '4'], ['SKU-2', '7']],
  [
    'temporal',
    '/namespaces/default/workflows/order-2',
    'status',
    ['order-2', 'Running'],
    ['order-10', 'Terminated'],
    ['order-10', 'Running'],
  ],
  [
    'temporal',
    '/namespaces/default/workflows/order-2',
    'queue',
    ['order-2', 'warehouse'],
    ['order-30', 'warehouse'],
    ['order-3', 'warehouse'],
  ],
  [
    'temporal',
    '/namespaces/default/workflows',
    'status',
    ['order-2', 'Running'],
    ['order-10', 'Terminated'],
    ['order-1', 'Terminated'],
  ],
  [
    'temporal',
    '/namespaces/default/workflows',
    'type',
    ['order-2', 'shipOrder'],
    ['order-30', 'shipOrder'],
    ['order-3', 'shipOrder'],
  ],
  ['redmine', '/issues/1', 'status', ['1', 'New'], ['2', 'New'], ['2', 'Closed']],
  ['redmine', '/issues/1', 'priority', ['1', 'Normal'], ['2', 'High'], ['3', 'High']],
  [
    'redmine',
    '/issues/1',
    'subject',
    ['1', 'Late order A-2'],
    ['3', '订单A-30未发货'],
    ['2', 'Late order A-1'],
  ],
  ['redmine', '/issues', 'priority', ['1', 'Normal'], ['3', 'Urgent'], ['2', 'Urgent']],
  [
    'redmine',
    '/issues',
    'subject',
    ['1', 'Late order A-2'],
    ['2', 'Late order A-10'],
    ['10', 'Late order A-10'],
  ],
  ['optuna', '/dashboard/studies/0/trials', 'value', ['0', '79.5'], ['1', '12.75'], ['1', '79.5']],
  [
    'optuna',
    '/dashboard/studies/1/trials',
    'trials',
    ['1', '1 Trials'],
    ['2', '300 Trials'],
    ['2', '30 Trials'],
  ],
  ...KITS.map((kit) => [kit, '/list', 'price', ['SKU-2', '79'], ['SKU-30', '179'], ['SKU-3', '179']]),
  ...WITH_FORMS.flatMap((kit) => [
    // SKU-30 shows its old price too, struck through.
    [kit, '/product/SKU-2', 'price', ['SKU-2', '79'], ['SKU-30', '179'], ['SKU-30', '199']],
    [kit, '/product/SKU-2', 'cost', ['SKU-2', '32'], ['SKU-10', '600'], ['SKU-10', '32']],
    [kit, '/product/SKU-2', 'featured', ['SKU-2', 'true'], ['SKU-10', 'false'], ['SKU-10', 'true']],
  ]),
];

interface Written {
  site: App;
  path: string;
  ready: unknown;
  assert: object[];
  holds: Claim[];
  fails: Claim[];
}

const LIST = { site: 'django', path: '/admin/auth/product/', ready: '#result_list' } as const;
const FORM = { site: 'django', path: '/admin/auth/product/{id}/change/', ready: '#product_form' } as const;
const STREAMLIT = { site: 'streamlit', path: '/?sku={id}' } as const;
const HEADING = { role: 'heading', with_text: '{id}' };

/** A list's page may be `masked` as if loading, `paged` two rows at a time, or behind a `dialog`. */
function checksOfKit(site: App): Written[] {
  const ready = { role: 'heading', name: 'Products' };
  const gone = [{ row: { Sku: '{id}' }, absent: true }];
  const stock = [{ row: { Sku: '{id}' }, column: 'Stock', equals: { name: 'stock' } }];
  const list = (state: string, assert: object[], holds: Claim[], fails: Claim[]) => ({
    site,
    path: `/list?state=${state}`,
    ready,
    assert,
    holds,
    fails,
  });
  return [
    list('plain', gone, [['SKU-3'], ['SKU-1']], [['SKU-30']]),
    list(
      'plain',
      stock,
      [
        ['SKU-10', { stock: 0 }],
        ['SKU-30', { stock: 4 }],
      ],
      [['SKU-30', { stock: 179 }]],
    ),
    list('plain', [{ row: '{id}', count: 1 }], [['SKU-2']], []),
    list('paged', gone, [], [['SKU-30']]),
    list('paged', stock, [['SKU-2', { stock: 12 }]], []),
    list('masked', stock, [], [['SKU-2', { stock: 12 }]]),
    list('masked', gone, [], [['SKU-3']]),
    ...(site === 'ag_grid' ? [] : [list('dialog', stock, [], [['SKU-2', { stock: 12 }]])]),
  ];
}

/** Checks as a person would write them. */
export function writtenChecks(urls: Record<App, string>): Written[] {
  const django = (name: string) => ({
    name,
    url: `${urls.django}/api/{id}`,
    pointer: `/${name}`,
    headers_env: { Authorization: 'DJANGO_TOKEN' },
  });
  const priority = {
    name: 'priority',
    url: `${urls.redmine}/issues/{id}.json`,
    pointer: '/issue/priority/name',
    headers_env: { 'X-Redmine-API-Key': 'REDMINE_KEY' },
  };
  const status = {
    name: 'status',
    url: `${urls.temporal}/api/v1/namespaces/default/workflows/{id}`,
    pointer: '/workflowExecutionInfo/status',
  };
  const map = {
    WORKFLOW_EXECUTION_STATUS_RUNNING: 'Running',
    WORKFLOW_EXECUTION_STATUS_TERMINATED: 'Terminated',
  };
  return [
    {
      ...LIST,
      assert: [{ selector: '#result_list tr', with_text: '{id}', count: 1 }],
      holds: [['SKU-30']],
      fails: [['SKU-3']],
    },
    {
      ...LIST,
      assert: [{ selector: '#result_list tr', with_text: '{id}', absent: true }],
      holds: [['SKU-1']],
      fails: [['SKU-10']],
    },
    {
      ...LIST,
      path: '/admin/auth/product/?q={id}',
      ready: '#changelist',
      assert: [{ selector: '#changelist', contains: '{id}' }],
      holds: [['SKU-2']],
      fails: [['SKU-77']],
    },
    {
      ...FORM,
      assert: [{ label: 'Price', number: true, equals: django('price') }],
      holds: [['SKU-10']],
      fails: [['SKU-9']],
    },
    {
      ...FORM,
      assert: [
        {
          selector: '#id_status option:checked',
          map: { live: 'On sale', draft: 'Draft' },
          equals: django('status'),
        },
      ],
      holds: [['SKU-2', { status: 'live' }]],
      fails: [['SKU-2', { status: 'draft' }]],
    },
    {
      ...FORM,
      assert: [{ role: 'checkbox', name: 'Featured', state: 'checked' }],
      holds: [['SKU-2']],
      fails: [['SKU-10']],
    },
    {
      ...STREAMLIT,
      ready: HEADING,
      assert: [{ role: 'alert', absent: true }],
      holds: [['SKU-2']],
      fails: [['SKU-10']],
    },
    {
      ...STREAMLIT,
      ready: '[data-testid=stApp]',
      assert: [{ test_id: 'stAlert', absent: true }],
      holds: [['SKU-30']],
      fails: [['SKU-10']],
    },
    {
      site: 'temporal',
      path: '/namespaces/default/workflows/{id}',
      ready: HEADING,
      assert: [{ test_id: 'workflow-status', equals: status, map }],
      holds: [['order-10']],
      fails: [['order-2', { status: 'Terminated' }]],
    },
    {
      site: 'temporal',
      path: '/namespaces/default/workflows',
      ready: { row: 'shipOrder' },
      assert: [{ row: '{id}', absent: true }],
      holds: [['order-3']],
      fails: [['order-30']],
    },
    {
      site: 'redmine',
      path: '/issues/{id}',
      ready: HEADING,
      assert: [{ label: 'Priority', equals: priority }],
      holds: [['2']],
      fails: [['9']],
    },
    {
      site: 'redmine',
      path: '/issues',
      ready: 'table.issues',
      assert: [{ row: { Subject: '{id}' }, count: 1 }],
      holds: [['A-30']],
      fails: [['A-3']],
    },
    {
      site: 'optuna',
      path: '/dashboard/',
      ready: 'h5',
      assert: [{ role: 'link', with_text: '{id}', absent: true }],
      holds: [['price-3']],
      fails: [['price-30']],
    },
    {
      site: 'optuna',
      path: '/dashboard/',
      ready: 'h5',
      assert: [{ role: 'heading', with_text: '{id}', count: 1 }],
      holds: [['price-10']],
      fails: [['price-1']],
    },
    {
      site: 'optuna',
      path: '/dashboard/studies/{id}/trials',
      ready: { label: 'Value' },
      assert: [{ selector: 'li', with_text: 'Trial 250', absent: true }],
      holds: [['0']],
      fails: [['2']],
    },
    ...KITS.flatMap(checksOfKit),
  ];
}
