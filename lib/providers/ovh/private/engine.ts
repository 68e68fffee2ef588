/**
 * OVH's database users. A change of `password_reset` resets the password, but before provider 0.38.0, and on the
 * Prometheus resources in every release, the plan shows the password as unchanged:
 * https://github.com/ovh/terraform-provider-ovh/issues/559
 */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { lookUpEndpoint } from "./endpoint";
import { stopOnNameClash } from "./name-clash";
import {
  DbEndpoint,
  DbEngineBindOptions,
  DbEngineConfig,
  Hcl,
  IDbEngine,
  KeptSettings,
  Props,
  RawResource,
  Resources,
  SecretValue,
} from "../../../public";
import { OvhUserOptions } from "../options";

/** Short enough for every engine that OVH hosts. */
const MAX_GENERATED_NAME = 32;

/** The accounts that OVH creates with a cluster, and that the provider adopts but never deletes. */
const BUILT_IN = ["admin", "avnadmin", "default"];

/** What sets one OVH resource apart from the others. */
export interface OvhKind {
  /** The resource type without `ovh_cloud_project_database_`. */
  readonly type: string;
  /** OVH's name for the engine. */
  readonly engine: string;
  /** The name for the JSON document, if it differs. */
  readonly engineName?: string;
  /** The URI scheme, if it differs from the engine's name. */
  readonly scheme?: string;
  readonly uriParameters?: Record<string, string>;
  /** The engine's built-in account, if that is not `avnadmin`. */
  readonly builtIn?: string;
  /** The resource's own arguments, checked. */
  readonly arguments?: (scope: Construct) => Record<string, unknown>;
  /** Set for the Prometheus resources, whose one user OVH names. */
  readonly metrics?: (resource: TerraformResource) => DbEndpoint;
}

export class OvhEngine implements IDbEngine {
  constructor(
    private readonly options: OvhUserOptions,
    private readonly kind: OvhKind,
  ) {}

  public bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig {
    const { kind } = this;
    const { rotation, adopt, provider, dependsOn } = options;
    this.check(scope, options);

    const current = adopt?.currentPasswordReset;
    // After a rotation, password_reset is never empty. Some built-in accounts get a password only if it has a value.
    const reset = current === undefined ? rotation.version : rotation.keepUntilNextRotation(current, rotation.version);
    const name = this.name(scope, options);
    const own = kind.arguments?.(scope) ?? {};
    const resource = new RawResource(scope, "Resource", {
      type: `ovh_cloud_project_database_${kind.type}`,
      body: {
        service_name: this.options.serviceName,
        cluster_id: this.options.clusterId,
        name,
        // With keepPrevious, a user that was rotated in place becomes the previous one. It must keep its value here,
        // since removing the value would reset its password.
        password_reset: rotation.overlaps && !rotation.generations ? undefined : reset,
        ...own,
      },
      provider,
      dependsOn,
    });

    this.keepRights(scope, resource, own, adopt !== undefined);
    let identity: string | undefined;
    if (name !== undefined && !rotation.overlaps) {
      const importPrefix =
        kind.type === "user" ? `<project id>/${kind.engine}/<cluster id>` : "<project id>/<cluster id>";
      identity = stopOnNameClash(scope, { resource, rotation, name, builtIn: this.builtIn, importPrefix, adopt });
      this.keepBuiltInRights(scope, resource, name, own);
      if (adopt && (!current || Hcl.isToken(current))) {
        // From 0.38.0, if password_reset goes from unset to unknown, the provider sees the change at apply but not at
        // plan. Terraform then fails with an inconsistent final plan. Ignoring `password` makes it look unchanged in
        // both. That does no harm, since consumers read the password only after the apply.
        Resources.amend(resource, { ignoreChanges: ["password"] });
      }
    }

    const login = resource.getStringAttribute(kind.metrics ? "username" : "name");
    const scheme = kind.scheme ?? kind.engine;
    return {
      resource,
      identity,
      // MongoDB's state holds name@admin, but the name alone logs in.
      username: this.isMongoDbUser ? Hcl.of`trimsuffix(${login}, "@admin")` : login,
      password: SecretValue.fromToken(resource.getStringAttribute("password")),
      triggers: rotation.overlaps ? undefined : { password_reset: reset },
      target: rotation.overlaps
        ? undefined
        : `the user ${name ?? "prometheus"} of the OVH cluster ${this.options.clusterId}`,
      namedPerGeneration: rotation.overlaps,
      engineName: kind.engineName ?? kind.engine,
      defaultScheme: scheme,
      uriParameters: kind.uriParameters,
      endpoint:
        kind.metrics?.(resource) ??
        lookUpEndpoint(scope, this.options, { engine: kind.engine, scheme, user: resource, provider }),
    };
  }

  private get isMongoDbUser(): boolean {
    return this.kind.type === "mongodb_user";
  }

  private get builtIn(): string {
    return this.kind.builtIn ?? "avnadmin";
  }

  /** OpenSearch's rules are blocks, which cannot take a noted value. They stay only while `adopt` is set. */
  private keepRights(
    scope: Construct,
    resource: TerraformResource,
    own: Record<string, unknown>,
    adopted: boolean,
  ): void {
    const paths = Object.keys(own).filter((argument) => !["acls", "dynamic", "engine"].includes(argument));
    if (paths.length > 0) {
      new KeptSettings(scope, "Kept", { resource, adopted, paths });
    }
    Resources.amend(resource, { ignoreChanges: adopted && "acls" in own && !own.acls ? ["acls"] : [] });
  }

  /** A built-in account comes with rights, and the provider reads an argument that is left out as "take them away". */
  private keepBuiltInRights(
    scope: Construct,
    resource: TerraformResource,
    name: string,
    own: Record<string, unknown>,
  ): void {
    const unset = Object.keys(own).filter((argument) => own[argument] === undefined);
    if (name === this.builtIn) {
      Resources.amend(resource, { ignoreChanges: unset });
    } else if (unset.length > 0 && Hcl.withoutTokens(name, "") === "") {
      const problem = `is a token for the built-in account ${this.builtIn}, which would lose its rights`;
      const isOther = Hcl.of`(${name} != ${this.builtIn})`;
      Resources.amend(resource, {
        precondition: Props.condition(scope, "username", isOther, problem, "write the name out"),
      });
    }
  }

  private name(scope: Construct, { username, rotation }: DbEngineBindOptions): string | undefined {
    if (this.kind.metrics) {
      if (username !== undefined) {
        throw Props.error(scope, "username", "OVH names the Prometheus user itself", "remove username");
      }
      return undefined;
    }
    // The provider appends @admin even to a name that has it.
    const name = (this.isMongoDbUser ? username?.replace(/@admin$/, "") : username) ?? "";
    Props.requireMatch(
      scope,
      "username",
      name,
      /^\w[\w.-]*$/,
      "letters, digits, _, . and -, starting with neither . nor -",
    );
    if (this.kind.engine === "grafana") {
      Props.requireMatch(scope, "username", name, /^avnadmin$/, "avnadmin, the only user that OVH's Grafana has");
    }
    if (!rotation.overlaps) {
      return name;
    }
    if (BUILT_IN.includes(name)) {
      throw Props.error(
        scope,
        "strategy",
        `${name} is a built-in account, which cannot be replaced`,
        "rotate it in place",
      );
    }
    return rotation.generationName(name, MAX_GENERATED_NAME);
  }

  private check(scope: Construct, { rotation, adopt, passwordStore }: DbEngineBindOptions): void {
    const { serviceName, clusterId } = this.options;
    Props.requireText(scope, "engine.clusterId", clusterId, "the id of the database cluster");
    if (serviceName !== undefined) {
      Props.requireText(scope, "engine.serviceName", serviceName, "the id of the Public Cloud project");
    }
    if (passwordStore) {
      const problem = "OVH generates the password and its provider always saves it in state";
      throw Props.error(scope, "passwordStore", problem, "remove passwordStore, and encrypt the state");
    }
    if (rotation.overlaps && !this.isMongoDbUser) {
      const problem = this.kind.metrics
        ? "a cluster has one Prometheus user, so two cannot overlap"
        : `overlap needs a new name for each generation, and on OVH's ${this.kind.engine} the grants, objects or ` +
          "sessions that belong to the old name would not pass to it";
      throw Props.error(scope, "strategy", problem, "rotate in place; of OVH's engines only MongoDB offers overlap");
    }
    if (adopt?.currentPassword !== undefined) {
      throw Props.error(
        scope,
        "adopt.currentPassword",
        "OVH takes no password",
        "give address and currentPasswordReset",
      );
    }
    if (adopt?.currentPasswordReset !== undefined && (adopt.importId !== undefined || rotation.overlaps)) {
      const problem = rotation.overlaps ? "overlap starts with a new user" : "an import does not bring the password";
      throw Props.error(scope, "adopt.currentPasswordReset", problem, "remove it, and set adopt.rotate to true");
    }
  }
}
