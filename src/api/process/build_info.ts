// What this build is and has, under the names by which programs ask Node.

import { isBuiltinName } from '../../engine/builtins.ts';
import { defineLazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { ownVersions } from './process_binding.js';
import { brotliVersion, libraryVersions } from './versions_binding.js';

const [rondo, node] = ownVersions();

/** The ABI number of the Node release that rondo follows. Installers choose prebuilt add-ons by it. */
const moduleVersion = 147;

export const versions: Record<string, string> = {};
for (const [name, value] of [
  ['node', node],
  ['rondo', rondo],
  ['napi', '10'],
  ['modules', `${moduleVersion}`],
  ...libraryVersions(),
]) {
  Object.defineProperty(versions, name, { value, enumerable: true, configurable: true });
}
defineLazy(versions, { brotli: brotliVersion });

export const config = Object.freeze({
  target_defaults: Object.freeze({ default_configuration: 'Release' }),
  variables: Object.freeze({
    host_arch: 'x64',
    target_arch: 'x64',
    icu_small: false,
    napi_build_version: '10',
    node_module_version: moduleVersion,
    v8_enable_i18n_support: 1,
  }),
});

const tls = isBuiltinName('tls');

export const features = {
  inspector: false,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: tls,
  tls_sni: tls,
  tls_ocsp: tls,
  tls,
  openssl_is_boringssl: false,
  cached_builtins: true,
  require_module: !hasFlag('--no-experimental-require-module'),
  quic: false,
  typescript: !hasFlag('--no-experimental-strip-types') && 'strip',
};
