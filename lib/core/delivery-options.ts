import { Adoption } from "./adoption";
import { ResourceOptions } from "../terraform";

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
   * A live Secret, secret or parameter to take over. It gets the delivery's content, and keeps the settings that no
   * option gives.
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
   * `{{field|url}}` percent-encodes it, `{{field|json}}` writes it as JSON, and `{{field|base64}}` as base64.
   * `{{{{` is a literal `{{`.
   *
   * @default - none
   */
  readonly templates?: Record<string, string>;
}

/** All that `DeliveryBase` can take. A delivery that holds keys ignores `field` and `template`. */
export interface DeliveryBaseOptions extends DeliveryOptions, DeliveryContent {
  /**
   * One field to write alone, instead of a JSON object.
   *
   * @default - a JSON object: the credential's `document`, or what `keys`, `extra` and `templates` say
   */
  readonly field?: string;

  /**
   * One template to write alone, instead of a JSON object. See `templates` for the syntax.
   *
   * @default - a JSON object: the credential's `document`, or what `keys`, `extra` and `templates` say
   */
  readonly template?: string;
}

/** What sort of place a delivery writes to. */
export interface DeliveryKind {
  /** The start of the delivery's construct id, such as `Secret`. It is part of resource addresses: keep it stable. */
  readonly name: string;

  /**
   * What tells two deliveries of this kind apart, such as a namespace and a name. Their text completes the id.
   *
   * @default - none, so a second one for the same credential needs an `id`
   */
  readonly names?: string[];

  /**
   * Whether the place holds separate keys, as a Kubernetes Secret does. They default to the credential's `fields`.
   *
   * @default - it holds one text
   */
  readonly keyed?: boolean;

  /**
   * Whether each write creates a new resource, as a secret's version does. The next apply repeats a failed create, so
   * such a write needs no check.
   *
   * @default - the resource is updated
   */
  readonly versioned?: boolean;

  /**
   * Further values whose change must send a write-only content again.
   *
   * @default - none
   */
  readonly settings?: string[];

  /**
   * In place of `settings`, for a kind that has live copies from before it had any. Adding them sends nothing.
   *
   * @default - none
   */
  readonly laterSettings?: string[];

  /**
   * For a resource whose `id` changes with each write: an attribute that is computed when it is created, and then stays.
   *
   * @default "id"
   */
  readonly identityAttribute?: string;
}
