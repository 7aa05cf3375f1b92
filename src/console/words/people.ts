import type { Phrases } from '../../domain/words/phrases.js';

export const rights = {
  owner: ['Owner: manages and decides', '所有者：管理并审批'],
  admin: ['Admin: uploads and manages', '管理员：上传和管理'],
  approver: ['Approver: decides', '审批人：审批'],
  agent: ['Agent: reads and asks', '智能体：查看并发起调查'],
} satisfies Phrases;

export const signIn = {
  title: ['Sign in', '登录'],
  lead: ['Review late orders, and decide which get a ticket.', '查看超时订单，决定为哪些订单建工单。'],
  byLink: ['This link signs you in once.', '此链接只能登录一次。'],
  byToken: ['I have a token instead', '改用令牌登录'],
  useToken: ['Use the token', '使用令牌'],
  hint: [
    'New here, or forgotten your password? An admin of your shop makes you a link.',
    '首次使用或忘记了密码？请店铺管理员为你生成链接。',
  ],
} satisfies Phrases;

export const join = {
  title: ['Join shipwatch', '加入 shipwatch'],
  resetTitle: ['Choose a new password', '设置新密码'],
  lead: ['Choose how you will sign in from now on.', '请设置今后的登录方式。'],
  yourName: ['Your name, as your decisions will show it', '你的名字（将显示在审批记录中）'],
  submit: ['Save and sign in', '保存并登录'],
} satisfies Phrases;

export const account = {
  present: ['Present password', '当前密码'],
  change: ['Change the password', '修改密码'],
  byToken: [
    'You are signed in with a token, which has no password. An admin can invite you, so that you have one.',
    '你是用令牌登录的，没有密码。管理员邀请你加入后即可设置密码。',
  ],
} satisfies Phrases;

export const people = {
  lead: [
    'Each person joins by a link, and then signs in with a password.',
    '每位成员通过链接加入，之后用密码登录。',
  ],
  name: ['Name', '姓名'],
  invite: ['Invite someone', '邀请成员'],
  makeLink: ['Make a link', '生成链接'],
  link: (name: string) => [
    `Send this link to ${name}, and to nobody else. It works once, within seven days, and only this page shows it, for an hour.`,
    `请只把此链接发给${name}。链接七天内有效，只能使用一次，仅在本页显示一小时。`,
  ],
  none: ['Nobody has joined yet.', '还没有成员加入。'],
  you: ['This is you', '这是你自己'],
  everyShop: ['every shop', '所有店铺'],
  reset: ['Link for a new password', '重设密码的链接'],
  removeWarning: (name: string) => [
    `${name} is signed out at once, and cannot sign in again. Their decisions and notes stay on record.`,
    `${name}会立即退出且无法再登录。其审批和备注记录会保留。`,
  ],
  madeTokens: (names: string[]) => [
    `They made these tokens, and may still hold them: ${names.join(', ')}. Those that they could no longer make are revoked.`,
    `以下令牌由其生成，可能仍在其手中：${names.join('、')}。其今后无权生成的令牌会被撤销。`,
  ],
  keepTokens: ['Keep those tokens in use', '保留这些令牌'],
  removeConfirm: ['Yes, remove them', '确认移除'],
  invited: ['Links not yet used', '尚未使用的链接'],
  withdraw: ['Withdraw', '撤回'],
} satisfies Phrases;

export const agents = {
  lead: [
    'An agent reads orders and tickets, and asks for approval. It can never decide.',
    '智能体可以查看订单和工单，并请求审批，但永远不能自行审批。',
  ],
  add: ['A new agent', '新建智能体'],
  make: ['Make a token', '生成令牌'],
  token: [
    'Copy this token now. Only this page shows it, for an hour.',
    '请立即复制此令牌，它仅在本页显示一小时。',
  ],
  settings: ['MCP settings to paste', '可粘贴的 MCP 设置'],
  settingsLead: (variable: string) => [
    `Paste these into your client's file. The token goes where they say \`${variable}\`: in the environment variable of that name, or in its place.`,
    `请粘贴到客户端的设置文件中。令牌放在 \`${variable}\` 处：设为同名环境变量，或直接替换它。`,
  ],
  local: [
    "The tokens named “local …” are kept in the server's data folder. Commands on that machine use them, and so does an agent that runs `shipwatch mcp` there. Once one is revoked, those stop until whoever runs the server renews its local tokens, as the manual describes.",
    '名为“local …”的令牌保存在服务器的数据文件夹中，供该机器上的命令以及在那里运行 `shipwatch mcp` 的智能体使用。撤销后它们将无法使用，直到服务器管理员按手册更新本地令牌。',
  ],
  tokens: ["The shop's tokens", '本店铺的令牌'],
  made: ['Made', '生成时间'],
  revoke: ['Revoke', '撤销'],
  revokeWarning: ['Whatever uses this token stops working at once.', '使用此令牌的程序会立即失效。'],
  revokeConfirm: ['Yes, revoke it', '确认撤销'],
} satisfies Phrases;
