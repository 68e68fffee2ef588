import { Construct } from "constructs";
import { Holder } from "./holders";
import { GitHubSecretOptions } from "./options";
import { refuseExisting } from "./private/existing";
import { refuseCreatingFirst, warnOfGap } from "./private/replacement";
import { confirmWrites } from "./private/writes";
import { upgradeError } from "../../kit";
import { DeliveryBase, DeliveryConfig, Hcl, Payload, Props, RawResource } from "../../public";

const NAME = /^(?!GITHUB_)[A-Z_]\w*$/i;
const MAX_BYTES = 48 * 1024;

/** See `Delivery.githubActionsSecret` and `Delivery.githubActionsOrganizationSecret`. */
export class GitHubSecretDelivery extends DeliveryBase {
  constructor(
    private readonly holder: Holder,
    private readonly options: GitHubSecretOptions,
  ) {
    // GitHub keeps a name in upper case, so two spellings are one secret.
    const name = Hcl.withoutTokens(options.name ?? "", "TOKEN").toUpperCase();
    super({ name: "ActionsSecret", names: [...holder.names, name] }, options);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    const { holder, options } = this;
    const allowed = "letters, digits and _, and start with neither a digit nor GITHUB_";
    Props.requireMatch(scope, "name", options.name, NAME, allowed);
    const name = Hcl.isToken(options.name) ? Hcl.of`upper(${options.name})` : options.name.toUpperCase();
    const resource = new RawResource(scope, "Resource", {
      ...payload.metaArguments,
      type: holder.type,
      // Newer releases prefer `value`, which the older ones lack.
      body: { ...holder.argumentsFor(scope), secret_name: name, plaintext_value: payload.text },
    });
    payload.ownText.requireAtMost(MAX_BYTES, resource, "a GitHub secret");
    this.refuseDefaultJson(scope);
    refuseExisting(scope, resource, holder, name, options);
    refuseCreatingFirst(resource);
    warnOfGap(scope, resource);
    const written = confirmWrites(scope, resource, payload.text, options.adopt !== undefined);
    return { resource, target: `the secret ${name} of ${holder.description}`, followedBy: [written] };
  }

  private refuseDefaultJson(scope: Construct): void {
    const { field, template, keys, templates } = this.options;
    if ((field ?? template ?? keys ?? templates) === undefined) {
      const problem = "is not given, so the secret would be a JSON object, whose values GitHub does not mask in logs";
      const fix = "deliver each field to a secret of its own, or give keys if you need the object";
      throw upgradeError(scope, "field", problem, fix, "gitHubField");
    }
  }
}
