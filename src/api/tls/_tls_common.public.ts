// node:_tls_common, a deprecated name for part of node:tls.
import { emitWarning } from '../../engine/warnings.ts';
import { createSecureContext, SecureContext } from './secure_context.ts';

emitWarning('The _tls_common module is deprecated. Use `node:tls` instead.', 'DeprecationWarning', 'DEP0192');

export default { SecureContext, createSecureContext };
