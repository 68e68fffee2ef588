/** The kind and size of a private key. */
export enum KeyAlgorithm {
  /** RSA with 2048 bits. It signs JWTs as `RS256`. */
  RSA_2048 = "RSA_2048",

  /** RSA with 3072 bits. It signs JWTs as `RS256`. */
  RSA_3072 = "RSA_3072",

  /** RSA with 4096 bits. It signs JWTs as `RS256`. */
  RSA_4096 = "RSA_4096",

  /** ECDSA on the curve P-256. It signs JWTs as `ES256`. */
  ECDSA_P256 = "ECDSA_P256",

  /** ECDSA on the curve P-384. It signs JWTs as `ES384`. */
  ECDSA_P384 = "ECDSA_P384",

  /** ECDSA on the curve P-521. It signs JWTs as `ES512`. */
  ECDSA_P521 = "ECDSA_P521",

  /** Ed25519. It signs JWTs as `EdDSA`. */
  ED25519 = "ED25519",
}
