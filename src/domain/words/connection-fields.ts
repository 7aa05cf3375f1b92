import type { Language } from '../common/text.js';

const LENGTH = ['a length of time, such as 30s or 2m', '时长，例如 30s 或 2m'];
const ADDRESS = ['an https:// address with no password in it', '以 https:// 开头且不含密码的网址'];
const COPIED = ['as the service shows it', '按该服务显示的内容填写'];

/** For each field of a connection: its label, then what it takes, each in English and in Chinese. */
const FIELDS: Record<string, string[]> = {
  url: ['Address', '网址', ...ADDRESS],
  project: [
    'Project',
    '项目',
    'its identifier, as in /projects/<identifier>',
    '项目标识，即 /projects/ 之后的部分',
  ],
  key: ['API key', 'API 密钥', ...COPIED],
  secret: ['Secret', '密钥', ...COPIED],
  client_id: ['Client ID', '客户端 ID', ...COPIED],
  client_secret: ['Client secret', '客户端密钥', ...COPIED],
  token: [
    'Lasting token',
    '长期令牌',
    'only in place of a client ID and secret',
    '仅用于代替客户端 ID 和密钥',
  ],
  group_id: ['Group number', '组编号', 'a whole number above 0', '大于 0 的整数'],
  statuses: [
    "Plug-ins' statuses",
    '插件添加的状态',
    'pairs such as packed=paid, each meaning unpaid, paid, shipped or cancelled',
    '例如 packed=paid，等号右边为 unpaid、paid、shipped 或 cancelled',
  ],
  host: [
    'Mail server',
    '邮件服务器',
    'its name, such as smtp.example.com',
    '服务器名称，例如 smtp.example.com',
  ],
  port: ['Port', '端口', 'from 1 to 65535, if it is not the usual one', '1 到 65535，使用常用端口时可不填'],
  security: [
    'Encryption',
    '加密方式',
    'starttls or tls, if there is a user name',
    '有用户名时须为 starttls 或 tls',
  ],
  user: [
    'User name',
    '用户名',
    'together with either a password or OAuth',
    '须同时填写密码或 OAuth 其中之一',
  ],
  password: ['Password', '密码', 'together with a user name', '须同时填写用户名'],
  from: ['Sent from', '发件地址', 'one e-mail address', '一个邮箱地址'],
  to: ['Sent to', '收件地址', 'e-mail addresses, with commas between them', '邮箱地址，多个用逗号分隔'],
  oauth_token_url: ['OAuth token address', 'OAuth 令牌网址', ...ADDRESS],
  oauth_client_id: ['OAuth client ID', 'OAuth 客户端 ID', ...COPIED],
  oauth_client_secret: ['OAuth client secret', 'OAuth 客户端密钥', ...COPIED],
  oauth_refresh_token: ['OAuth refresh token', 'OAuth 刷新令牌', ...COPIED],
  oauth_scope: ['OAuth scope', 'OAuth 权限范围', ...COPIED],
  timeout: [
    'Wait for an answer',
    '等待答复的时间',
    'a length of time up to 5m, such as 15s',
    '不超过 5m 的时长，例如 15s',
  ],
  settle_after: ['An unanswered request may arrive within', '未答复的请求最迟送达时间', ...LENGTH],
  give_up_after: ['Keep trying for', '持续重试的时间', ...LENGTH],
};

export function connectionFieldWords(name: string, language: Language): { label: string; takes: string } {
  const words = Object.hasOwn(FIELDS, name) ? FIELDS[name] : undefined;
  const at = language === 'en' ? 0 : 1;
  return { label: words?.[at] ?? name, takes: words?.[at + 2] ?? '' };
}
