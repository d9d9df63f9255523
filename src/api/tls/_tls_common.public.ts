// node:_tls_common, a deprecated name for part of node:tls.
import { createSecureContext, SecureContext } from './secure_context.ts';

export default { SecureContext, createSecureContext };
