// node:crypto. Most programs want one or two of its functions, so each group loads when it is first touched.
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { warnDeprecated } from '../../engine/warnings.ts';

const crypto = {};

function offer<Module>(load: () => Module, ...names: (keyof Module & string)[]): void {
  defineLazy(crypto, Object.fromEntries(names.map((name) => [name, () => load()[name]])));
}

const random = lazy(() => import('./random.ts'));
const exchange = lazy(() => import('./diffie_hellman.ts'));
const settings = lazy(() => import('./library_settings.ts'));
const deprecation = lazy(() => import('../util/deprecate.ts'));
const web = lazy(() => import('./web/crypto.ts'));

offer(
  lazy(() => import('./hash.ts')),
  'createHash',
  'createHmac',
  'hash',
  'Hash',
  'Hmac',
);
offer(
  lazy(() => import('./digests.ts')),
  'getHashes',
);
offer(
  lazy(() => import('./mac.ts')),
  'createMac',
  'getMacs',
);
offer(random, 'randomBytes', 'randomFill', 'randomFillSync', 'randomInt', 'randomUUID', 'randomUUIDv7');
offer(
  lazy(() => import('./compare.ts')),
  'timingSafeEqual',
);
offer(
  lazy(() => import('./pbkdf2.ts')),
  'pbkdf2',
  'pbkdf2Sync',
);
offer(
  lazy(() => import('./kdf.ts')),
  'argon2',
  'argon2Sync',
  'hkdf',
  'hkdfSync',
  'scrypt',
  'scryptSync',
);
offer(
  lazy(() => import('./cipher.ts')),
  'createCipheriv',
  'createDecipheriv',
  'Cipheriv',
  'Decipheriv',
);
offer(
  lazy(() => import('./cipher_methods.ts')),
  'getCiphers',
  'getCipherInfo',
);
offer(
  lazy(() => import('./key_object.ts')),
  'createSecretKey',
  'KeyObject',
);
offer(
  lazy(() => import('./key_input.ts')),
  'createPrivateKey',
  'createPublicKey',
);
offer(
  lazy(() => import('./keygen.ts')),
  'generateKey',
  'generateKeySync',
  'generateKeyPair',
  'generateKeyPairSync',
);
offer(
  lazy(() => import('./signature.ts')),
  'createSign',
  'createVerify',
  'sign',
  'verify',
  'Sign',
  'Verify',
);
offer(
  lazy(() => import('./rsa_cipher.ts')),
  'privateDecrypt',
  'privateEncrypt',
  'publicDecrypt',
  'publicEncrypt',
);
offer(
  lazy(() => import('./key_exchange.ts')),
  'diffieHellman',
  'encapsulate',
  'decapsulate',
);
offer(exchange, 'createDiffieHellman', 'createDiffieHellmanGroup', 'DiffieHellman', 'DiffieHellmanGroup');
offer(
  lazy(() => import('./ecdh.ts')),
  'createECDH',
  'getCurves',
  'ECDH',
);
offer(
  lazy(() => import('./primes.ts')),
  'checkPrime',
  'checkPrimeSync',
  'generatePrime',
  'generatePrimeSync',
);
offer(
  lazy(() => import('./x509.ts')),
  'parsePKCS12',
  'X509Certificate',
);
offer(
  lazy(() => import('./spkac.ts')),
  'Certificate',
);
offer(settings, 'getFips', 'setFips', 'setEngine', 'secureHeapUsed');
offer(
  lazy(() => import('./constants.ts')),
  'constants',
);
offer(web, 'getRandomValues');

defineLazy(crypto, {
  getDiffieHellman: () => exchange().createDiffieHellmanGroup,
  webcrypto: () => web().crypto,
  subtle: () => web().crypto.subtle,
});

for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  const load = () => {
    const { randomBytes } = random();
    if (!hasFlag('--pending-deprecation')) return randomBytes;
    return deprecation().deprecate(randomBytes, `crypto.${name} is deprecated.`, 'DEP0115');
  };
  defineLazy(crypto, { [name]: load }, { enumerable: false });
}

const warnOfFips = () => warnDeprecated('DEP0093', 'The crypto.fips is deprecated. Please use crypto.getFips()');
Object.defineProperty(crypto, 'fips', {
  get(): number {
    warnOfFips();
    return settings().getFips();
  },
  set(enabled: unknown): void {
    warnOfFips();
    settings().setFips(enabled);
  },
});

export default crypto;
