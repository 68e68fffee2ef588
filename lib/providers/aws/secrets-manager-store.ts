import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { StoredSecret, storeSecret } from "./private/secret";
import { IRole, ISecretsManagerStore, SecretsManagerOptions } from "./types";
import { whenStored } from "../../kit";
import {
  EphemeralResource,
  Hcl,
  PasswordEntry,
  PasswordStoreBase,
  Props,
  Resources,
  RunMarker,
  SavedPassword,
} from "../../public";

/** See `PasswordStore.secretsManager`. */
export class SecretsManagerStore extends PasswordStoreBase implements ISecretsManagerStore {
  private saved?: { scope: Construct; stored: StoredSecret; isPrivate: boolean };

  constructor(private readonly options: SecretsManagerOptions) {
    super();
  }

  public get arn(): string {
    return whenStored(this.saved, "arn").stored.arn;
  }

  public grantRead(role: IRole): TerraformResource {
    const { scope, stored, isPrivate } = whenStored(this.saved, "grantRead");
    if (isPrivate) {
      const problem =
        "with overlap the store is private, as with keepPrevious, since it is written before the new login exists";
      throw Props.error(scope, "grantRead", problem, "add Delivery.secretsManager() and call grantRead on that");
    }
    return stored.grantRead(role);
  }

  protected save(scope: Construct, { rotation, content, revision }: PasswordEntry): SavedPassword {
    const { name } = this.options;
    const value = { secretStringWo: content, secretStringWoVersion: revision };
    const layout = { versionId: rotation.idFor("Version"), sideBySide: rotation.generations !== undefined };
    const stored = storeSecret(scope, this.options, value, layout);
    if (name !== undefined) {
      adviseOnBlockedName(scope, stored.secret, name);
    }
    this.saved = { scope, stored, isPrivate: rotation.overlaps };
    return {
      resource: stored.secret,
      version: stored.version.getStringAttribute("version_id"),
      versionResource: stored.version,
      target: name && `the Secrets Manager secret ${name}`,
    };
  }

  protected read(scope: Construct, version: string): string {
    return new EphemeralResource(scope, "Saved", {
      type: "aws_secretsmanager_secret_version",
      body: { secret_id: this.arn, version_id: version },
      provider: this.options.provider,
    }).getStringAttribute("secret_string");
  }
}

/** AWS's error for a name that a deleted secret blocks gives no remedy. So each further attempt to create it prints one. */
function adviseOnBlockedName(scope: Construct, secret: TerraformResource, name: string): void {
  const [tried, created] = [new RunMarker(scope, "Tried", { name }), new RunMarker(scope, "Created", { name })];
  Resources.amend(created, { dependsOn: [secret] });
  Props.warnAtPlan(scope, "Blocked", {
    condition: Hcl.of`(${created.recorded} != plantimestamp() || ${tried.recorded} == plantimestamp())`,
    message:
      `${scope.node.path}: an earlier apply could not create this store. If AWS says that it is scheduled for deletion, ` +
      "restore it with its versions, and apply again:\n\n" +
      `  terraform import ${Resources.address(secret)} "$(aws secretsmanager restore-secret --secret-id ${name} --query ARN --output text)"`,
  });
}
