/** A delivery and a password store of your own, each on a resource that needs no bindings. */
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack } from "cdktf";
import {
  DbEngine,
  DeliveryBase,
  DeliveryConfig,
  DeliveryContent,
  DeliveryOptions,
  EphemeralResource,
  Hcl,
  PasswordEntry,
  PasswordStoreBase,
  Payload,
  RawProvider,
  RawResource,
  RotatingDbUser,
  SavedPassword,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export interface PlainSecretOptions extends DeliveryOptions, DeliveryContent {
  readonly namespace: string;
  readonly name: string;
}

/** Writes a Kubernetes Secret. `Delivery.kubernetesSecret` is this, with restarts and more checks. */
export class PlainSecret extends DeliveryBase {
  constructor(private readonly options: PlainSecretOptions) {
    super({ name: "PlainSecret", names: [options.namespace, options.name], keyed: true }, options);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    const { namespace, name } = this.options;
    const { keys, metaArguments } = payload;
    const data = payload.writeOnly ? { data_wo: keys, data_wo_revision: payload.revision } : { data: keys };
    const body = { metadata: { namespace, name }, ...data };
    const resource = new RawResource(scope, "Resource", { ...metaArguments, type: "kubernetes_secret_v1", body });
    return { resource, target: `the Secret ${namespace}/${name}` };
  }
}

/** Keeps a password in an SSM parameter, and so out of Terraform's state. */
export class ParameterStore extends PasswordStoreBase {
  private arn = "";

  constructor(private readonly name: string) {
    super();
  }

  protected save(scope: Construct, entry: PasswordEntry): SavedPassword {
    const resource = new RawResource(scope, "Resource", {
      type: "aws_ssm_parameter",
      body: { name: this.name, type: "SecureString", value_wo: entry.content, value_wo_version: entry.revision },
    });
    this.arn = resource.getStringAttribute("arn");
    return { resource, target: `the SSM parameter ${this.name}` };
  }

  protected read(scope: Construct, version: string): string {
    const body = { arn: Hcl.after(this.arn, version) };
    return new EphemeralResource(scope, "Saved", { type: "aws_ssm_parameter", body }).getStringAttribute("value");
  }
}

export default class OwnDelivery extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new PostgresqlProvider(this, "postgresql");
    new RawProvider(this, "aws", { name: "aws", source: "hashicorp/aws", version: "~> 6.25", settings: {} });
    new RawProvider(this, "kubernetes", {
      name: "kubernetes",
      source: "hashicorp/kubernetes",
      version: ">= 2.38",
      settings: {},
    });

    const user = new RotatingDbUser(this, "App", {
      engine: DbEngine.postgreSql(),
      username: "app",
      passwordStore: new ParameterStore("/shop/db/app"),
    });
    user.deliverTo(
      new PlainSecret({
        namespace: "shop",
        name: "db",
        keys: { PGUSER: "username", PGPASSWORD: "password" },
        templates: { DATABASE_URL: "postgresql://{{username}}:{{password|url}}@db/shop" },
      }),
    );
  }
}
