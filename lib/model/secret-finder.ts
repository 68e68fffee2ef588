/** Finds known secrets anywhere within values: as they are, escaped, in hex or in base64, also one within another. */
import { gunzipSync } from "zlib";
import { append, Json } from "../terraform/private/paths";

/** A shorter secret would turn up by chance, and is not looked for. */
const MIN_LENGTH = 8;
const BUCKETS = 2 ** 22;
/** Either alphabet of base64 is decoded. A pattern that matched all of a long value would overflow the stack. */
const NOT_BASE64 = /[^\w+/-]/;
/** How many encodings deep a secret is looked for. */
const MAX_DEPTH = 3;
const MAX_UNZIPPED = 2 ** 24;

const XML: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** The spellings of a secret: as it is, in a URL, in JSON, in XML, and in YAML's single quotes. */
export function formsOf(secret: string): Set<string> {
  const hex = (char: string): string => char.charCodeAt(0).toString(16);
  const url = encodeURIComponent(Buffer.from(secret).toString()).replace(/[!'()*]/g, (c) => `%${hex(c).toUpperCase()}`);
  const json = JSON.stringify(secret).slice(1, -1);
  if (url === secret) {
    return new Set([secret]);
  }
  return new Set([
    ...[secret, url, url.replace(/%20/g, "+"), json, json.replace(/[<>&]/g, (c) => `\\u00${hex(c)}`)],
    ...[/[&<>"']/g, /[&<>]/g, /[&<]/g].map((special) => secret.replace(special, (c) => XML[c])),
    secret.replace(/'/g, "''"),
  ]);
}

/** Tells most positions from the start of a secret without making a string. */
function bucketOf(text: string, at: number): number {
  const front = (text.charCodeAt(at) % 128) * 131 + (text.charCodeAt(at + 2) % 128);
  return ((front * 131 + (text.charCodeAt(at + 5) % 128)) * 131 + (text.charCodeAt(at + 7) % 128)) % BUCKETS;
}

/** What `base64gzip` has packed. Empty if the word is something else. */
function unzipped(word: string): string {
  try {
    return gunzipSync(Buffer.from(word, "base64"), { maxOutputLength: MAX_UNZIPPED }).toString();
  } catch {
    return "";
  }
}

export class SecretFinder {
  private readonly filled = new Uint8Array(BUCKETS);
  /** By its form, the secret. */
  private readonly secrets = new Map<string, string>();
  /** By their first characters, the lengths of the forms. */
  private readonly lengths = new Map<string, number[]>();
  /** No shorter text needs a search. */
  private shortest = Infinity;

  constructor(secrets: Iterable<string>) {
    for (const secret of secrets) {
      for (const form of secret.length < MIN_LENGTH ? [] : formsOf(secret)) {
        const start = form.slice(0, MIN_LENGTH);
        this.filled[bucketOf(form, 0)] = 1;
        this.shortest = Math.min(this.shortest, form.length);
        this.secrets.set(form, secret);
        if (!this.lengths.get(start)?.includes(form.length)) {
          append(this.lengths, start, form.length);
        }
      }
    }
  }

  in(value: unknown, found: string[] = []): string[] {
    if (typeof value === "object") {
      for (const key in value) {
        this.in((value as Json)[key], found);
      }
    } else if (typeof value === "string" && value.length >= this.shortest) {
      this.decode(value, found, MAX_DEPTH);
    }
    return found;
  }

  /** Searches a text, and what each word in it would be as hex or base64. */
  private decode(text: string, found: string[], depth: number): void {
    this.search(text, found);
    if (depth === 0 || text.length * 0.75 < this.shortest) {
      return;
    }
    // Base64 may be wrapped into lines, and may be escaped for a URL.
    const joined = /[\n\\%]/.test(text)
      ? text.replace(/\r?\n *|\\n|%2[BF]/gi, (escape) => (escape[0] === "%" ? decodeURIComponent(escape) : ""))
      : text;
    for (const word of joined.split(NOT_BASE64).filter(({ length }) => length * 0.75 >= this.shortest)) {
      if (word.length >= 2 * this.shortest && !/[^\da-f]/i.test(word)) {
        this.decode(Buffer.from(word, "hex").toString(), found, depth - 1);
      } else if (word.startsWith("H4sI")) {
        this.decode(unzipped(word), found, depth - 1);
      } else if (/[A-Z]/.test(word)) {
        // Other letters may stand before the code, so it may start at any of four places.
        for (let start = 0; start < 4; start++) {
          this.decode(Buffer.from(word.slice(start), "base64").toString(), found, depth - 1);
        }
      }
    }
  }

  private search(text: string, found: string[]): void {
    for (let at = 0; at + this.shortest <= text.length; at++) {
      if (this.filled[bucketOf(text, at)]) {
        for (const length of this.lengths.get(text.slice(at, at + MIN_LENGTH)) ?? []) {
          const secret = at + length <= text.length ? this.secrets.get(text.slice(at, at + length)) : undefined;
          if (secret !== undefined) {
            found.push(secret);
          }
        }
      }
    }
  }
}
