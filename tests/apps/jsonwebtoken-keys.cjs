// jsonwebtoken: HMAC, RSA, RSA-PSS and ECDSA tokens, with keys as PEM, encrypted PEM and JWK.
const jwt = require('jsonwebtoken'),
  crypto = require('crypto'),
  { promisify } = require('util');
const claims = { sub: 'zoë', scope: ['read', 'write'], iat: 1700000000 };
const options = { expiresIn: '1h', audience: 'till' },
  now = { clockTimestamp: 1700000100, audience: 'till' };
const reason = (fn) => {
  try {
    fn();
    return 'ACCEPTED';
  } catch (e) {
    return `${e.name}: ${e.message}`;
  }
};
(async () => {
  console.log(jwt.sign(claims, 'a made-up shared secret', options));
  const rsa = await promisify(crypto.generateKeyPair)('rsa', { modulusLength: 2048 });
  const ec = (namedCurve) => crypto.generateKeyPairSync('ec', { namedCurve });
  const pairs = { RS256: rsa, PS384: rsa, ES256: ec('P-256'), ES512: ec('P-521') };
  for (const [algorithm, { privateKey, publicKey }] of Object.entries(pairs)) {
    const key = privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'sample' });
    const token = await promisify(jwt.sign)(claims, { key, passphrase: 'sample' }, { ...options, algorithm });
    const pem = publicKey.export({ type: 'spki', format: 'pem' }),
      jwk = publicKey.export({ format: 'jwk' });
    const [head, , signature] = token.split('.');
    console.log(algorithm, jwk.kty, jwk.crv ?? jwk.e, 'signature bytes', Buffer.from(signature, 'base64url').length);
    console.log('  pem', JSON.stringify(jwt.verify(token, pem, now)));
    console.log('  jwk', jwt.verify(token, crypto.createPublicKey({ key: jwk, format: 'jwk' }), now).sub);
    const edited = [head, Buffer.from('{"sub":"other"}').toString('base64url'), signature].join('.');
    console.log(
      '  edited',
      reason(() => jwt.verify(edited, pem, now)),
    );
    console.log(
      '  late',
      reason(() => jwt.verify(token, pem, { clockTimestamp: 1700003601 })),
    );
  }
  console.log(
    'wrong curve',
    reason(() => jwt.sign(claims, pairs.ES512.privateKey, { algorithm: 'ES256' })),
  );
})();
