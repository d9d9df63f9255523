// node:_http_common: the parser and the checks that packages such as interceptors borrow.
import { hasInvalidCharacter, isToken } from './fields.ts';
import http from './http.public.ts';
import { HTTPParser } from './legacy_parser.ts';
import { saysChunked } from './outgoing_head.ts';
import { saysContinue } from './server_connection.ts';
import { idleParsers } from './settings.ts';

export default {
  _checkInvalidHeaderChar: hasInvalidCharacter,
  _checkIsHttpToken: isToken,
  chunkExpression: saysChunked,
  continueExpression: saysContinue,
  CRLF: '\r\n',
  methods: http.METHODS,
  parsers: idleParsers,
  HTTPParser,
};
