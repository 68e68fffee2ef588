/** The names that a report may show. Any of them could have been made from a secret. */
import { secretsOf } from "../../catalog";
import { Instance, isSensitive, isUnknown, secretsIn } from "../../model/plan/instances";
import { SecretFinder } from "../../model/secret-finder";
import { valuesAt } from "../../terraform/private/paths";

/** No service takes a longer name. */
const MAX_LENGTH = 2048;

export class Names {
  constructor(private readonly finder: SecretFinder) {}

  /** `for_each` takes an unmarked secret as a key without complaint. */
  address(address: string): string {
    return address.replace(/\["(?:[^"\\]|\\.)*"\]/g, (key) => (this.finder.in(key).length > 0 ? "[(secret)]" : key));
  }

  /** Undefined if the text holds a secret. */
  text(text?: string): string | undefined {
    return text && text.length <= MAX_LENGTH && this.finder.in(text).length === 0 ? text : undefined;
  }

  /** The name of an account or a place: as planned, or as it is now if the plan does not know it yet. */
  of(instance: Instance): string | undefined {
    const { facts, before, after } = instance;
    const { namedBy = [] } = facts;
    if (namedBy.some((path) => isSensitive(instance, path))) {
      return undefined;
    }
    const parts = namedBy.flatMap((path) => {
      const planned = isUnknown(instance, path) ? [] : valuesAt(after, path);
      return planned.length > 0 ? planned : valuesAt(before, path);
    });
    const name = parts.filter((part) => typeof part !== "object").join("/");
    // The finder does not look for a short secret, such as a password that is the user's name.
    const own = facts.role === "holder" ? [] : secretsIn([before, after], secretsOf(facts));
    return own.some((secret) => name.includes(secret)) ? undefined : this.text(name);
  }
}
