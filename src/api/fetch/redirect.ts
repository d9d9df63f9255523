// The Fetch Standard's "HTTP-redirect fetch": how a request changes on its way to the next URL.
import { Buffer } from '../buffer/buffer.ts';
import { invalidUrl } from '../url/url_record.ts';
import type { HeaderList } from './header_list.ts';
import { type RequestState, referrerPolicies } from './request_state.ts';
import { hasCredentials, isHttp, tryUrl } from './urls.ts';

const mostRedirects = 20;
const bodyFields = ['content-encoding', 'content-language', 'content-location', 'content-type', 'content-length'];
const credentialFields = ['authorization', 'proxy-authorization', 'cookie', 'host'];

/** `earlier` counts the redirects before this one. Throws if it may not be followed. */
export function redirect(request: RequestState, status: number, headers: HeaderList, earlier: number): void {
  // Servers put raw UTF-8 here, and browsers read it so.
  const location = Buffer.from(headers.get('location') as string, 'latin1').toString();
  const url = tryUrl(location, request.url.href);
  if (url === undefined) throw invalidUrl(location, request.url.href);
  if (!isHttp(url)) throw new Error('URL scheme must be a HTTP(S) scheme');
  if (earlier === mostRedirects) throw new Error('redirect count exceeded');
  if (hasCredentials(url)) throw new Error(`cross origin not allowed for request mode "${request.mode}"`);
  if (status !== 303 && request.body !== null && request.body.content === undefined) {
    throw new Error('a streamed request body cannot be sent again');
  }
  if (
    status === 303 ? request.method !== 'GET' && request.method !== 'HEAD' : status < 303 && request.method === 'POST'
  ) {
    request.method = 'GET';
    request.body = null;
    for (const key of bodyFields) request.headers.delete(key);
  }
  if (url.origin !== request.url.origin) {
    if (request.mode === 'same-origin') throw new Error('request mode cannot be "same-origin"');
    for (const key of credentialFields) request.headers.delete(key);
  }
  const policies = headers.get('referrer-policy')?.split(',') ?? [];
  const policy = policies.map((name) => name.trim()).findLast((name) => name !== '' && referrerPolicies.includes(name));
  request.referrerPolicy = policy ?? request.referrerPolicy;
  request.url = url;
}
