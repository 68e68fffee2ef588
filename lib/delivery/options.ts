import { Adoption, ResourceOptions } from "../core";

/** What every delivery takes. No prop of a delivery issues a new credential. */
export interface DeliveryOptions extends ResourceOptions {
  /**
   * The construct id of the delivery, which is part of its resource addresses.
   *
   * Set it when two deliveries of one credential differ only in a token or in their provider, and when a name may
   * change between literal text and a token.
   *
   * @default - made from the kind of delivery and the literal text of its name
   */
  readonly id?: string;

  /**
   * A live Secret, secret or parameter to take over. Its content is overwritten.
   *
   * @default - a new one is created
   */
  readonly adopt?: Adoption;
}

/** Which keys a delivery holds. Each of the three maps goes by the key that it writes. */
export interface DeliveryContent {
  /**
   * The field to write under each key, such as `{ DB_PASSWORD: "password" }`. Replaces the default keys.
   *
   * @default - the credential's fields under their own names
   */
  readonly keys?: Record<string, string>;

  /**
   * Further keys with text that is written as it is.
   *
   * @default - none
   */
  readonly extra?: Record<string, string>;

  /**
   * Further keys with text in which `{{field}}` stands for a field.
   *
   * `{{field|url}}` percent-encodes it, `{{field|json}}` writes it as JSON, and `{{{{` is a literal `{{`.
   *
   * @default - none
   */
  readonly templates?: Record<string, string>;
}
