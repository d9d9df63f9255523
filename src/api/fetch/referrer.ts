// The Referrer Policy specification's "determine request's referrer".
import type { UrlRecord } from '../url/url_record.ts';
import type { RequestState } from './request_state.ts';
import { isHttp, isSecure, tryUrl } from './urls.ts';

const longestReferrer = 4096;

const isTrustworthy = (url: UrlRecord): boolean =>
  isSecure(url) || /^(127(\.\d+){3}|\[::1\]|(.*\.)?localhost\.?)$/.test(url.hostname);

export function referrerFor({ referrer, referrerPolicy, url }: RequestState): string | undefined {
  const source = tryUrl(referrer);
  if (source === undefined || !isHttp(source)) return undefined;
  const origin = `${source.origin}/`;
  const stripped = source.origin + source.href.slice(source.pathStart, source.fragmentStart);
  const full = stripped.length > longestReferrer ? origin : stripped;
  const isSameOrigin = source.origin === url.origin;
  const isDowngrade = isTrustworthy(source) && !isTrustworthy(url);
  const strictOrigin = isDowngrade ? undefined : origin;
  switch (referrerPolicy) {
    case 'no-referrer':
      return undefined;
    case 'unsafe-url':
      return full;
    case 'origin':
      return origin;
    case 'strict-origin':
      return strictOrigin;
    case 'same-origin':
      return isSameOrigin ? full : undefined;
    case 'origin-when-cross-origin':
      return isSameOrigin ? full : origin;
    case 'no-referrer-when-downgrade':
      return isDowngrade ? undefined : full;
    default:
      return isSameOrigin ? full : strictOrigin;
  }
}
