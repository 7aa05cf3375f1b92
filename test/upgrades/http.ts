import assert from 'node:assert/strict';

/** Calls the API as an outside program would. A text body is a file; no body is a GET. */
export const callerOf = (url: string, token: string) => async (path: string, body?: object | string) => {
  const isFile = typeof body === 'string';
  const type = isFile ? 'application/octet-stream' : 'application/json';
  const response = await fetch(url + path, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': type }) },
    body: isFile ? body : JSON.stringify(body),
  });
  const text = await response.text();
  assert(response.ok, `${path}: ${text}`);
  return response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text;
};
