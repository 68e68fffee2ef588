/** Reads a cluster's endpoint. OVH lists several, each under the name of a component. */
import { TerraformProvider, TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import { upgradeError } from "../../../kit";
import { DbEndpoint, Hcl, Props, RawDataSource, Resources, Synthesis } from "../../../public";
import { OvhUserOptions } from "../options";

/** Where to look when a cluster has no component with its engine's name. */
const FALLBACKS: Record<string, string | undefined> = {
  m3db: "m3coordinator",
  mongodb: "mongodbSrv",
};

export interface EndpointLookup {
  /** OVH's name for the engine. */
  readonly engine: string;
  /** The scheme of an endpoint that names none. */
  readonly scheme: string;
  /** The user's resource, which is not written if the endpoint is missing. */
  readonly user: TerraformResource;
  readonly provider?: TerraformProvider;
}

/** The cluster's endpoint, if the options ask for it. */
export function lookUpEndpoint(
  scope: Construct,
  options: OvhUserOptions,
  lookup: EndpointLookup,
): DbEndpoint | undefined {
  if (!isWanted(scope, options)) {
    return undefined;
  }
  const { serviceName, clusterId, endpointComponent } = options;
  const { engine, provider } = lookup;
  const body = { service_name: serviceName, engine, id: clusterId };
  const cluster = new RawDataSource(scope, "Cluster", { type: "ovh_cloud_project_database", body, provider });
  const endpoints = cluster.getStringAttribute("endpoints");

  const components = endpointComponent === undefined ? [engine, FALLBACKS[engine] ?? []].flat() : [endpointComponent];
  const [first, second] = components
    .map((name) => (Hcl.isToken(name) ? Hcl.of`lower(${name})` : name.toLowerCase()))
    .map((name) => Hcl.of`[for e in ${endpoints} : e if lower(e.component) == ${name}]`);
  const matches = second ? Hcl.of`concat(${first}, ${second})` : first;
  const own = Hcl.of`${matches}[0]`;
  const host = Hcl.of`${own}.domain`;

  Synthesis.whenComplete(scope, {
    run: () => {
      // The user's own `endpoint` prop takes precedence, and then nothing reads this one.
      if ("host" in scope && scope.host !== host) {
        return;
      }
      const found = Hcl.of`join(", ", [for e in ${endpoints} : e.component])`;
      const problem = `the cluster has no endpoint ${components.map(Props.shown).join(" or ")}, only these: ${found}`;
      const fix = "name one of them in engine.endpointComponent, or give endpoint";
      const message = Props.message(scope, "engine.lookUpEndpoint", problem, fix);
      Resources.amend(lookup.user, { precondition: { condition: Hcl.of`(length(${matches}) > 0)`, message } });
      if (engine === "kafka" && endpointComponent === undefined) {
        const unclear = 'is needed for Kafka, whose endpoint "kafka" may take client certificates only';
        const choose = 'set it to "kafkaSASL" to log in with the password, or to "kafka"';
        throw upgradeError(scope, "engine.endpointComponent", unclear, choose, "kafka");
      }
    },
  });
  return { host, port: Token.asNumber(Hcl.of`${own}.port`), scheme: Hcl.of`coalesce(${own}.scheme, ${lookup.scheme})` };
}

function isWanted(scope: Construct, { lookUpEndpoint: wanted, endpointComponent }: OvhUserOptions): boolean {
  if (Hcl.isToken(wanted)) {
    const problem = "is a token, but decides which fields the user has";
    throw Props.error(scope, "engine.lookUpEndpoint", problem, "use true or false");
  }
  if (endpointComponent !== undefined) {
    Props.requireText(scope, "engine.endpointComponent", endpointComponent, "a component's name, such as kafkaSASL");
    if (!wanted) {
      throw Props.error(scope, "engine.endpointComponent", "has no effect by itself", "set lookUpEndpoint: true");
    }
  }
  return Boolean(wanted);
}
