/** Turns the finished JSON of a stack into that of a module, and refuses what a module cannot hold. */
import { TerraformStack } from "cdktf";
import { Props } from "../../props";
import { MODULE_FLAG, POSTPONE_VARIABLE, REVOKE_VARIABLE } from "../../terraform/private/description-format";
import { isObject, Json, valuesAt } from "../../terraform/private/paths";

const COMPLETION =
  'For MODULE, write the address of this instance of the module, such as module.user or module.user["a"].';

export function asModule(stack: TerraformStack, json: Json): void {
  const { backend, cloud, required_providers = {}, ...settings } = (json.terraform ?? {}) as Json;
  const refuse = (what: string, problem: string, fix: string): never => {
    throw Props.error(stack, what, problem, fix);
  };
  if (cloud || Object.keys(backend ?? {}).some((type) => type !== "local")) {
    refuse(
      "backend",
      "a module has no state of its own",
      "remove it; the caller's backend holds the module's resources",
    );
  }
  if (valuesAt(json, "import").length > 0) {
    refuse(
      "adopt.importId",
      "only a root module can have an import block",
      "set adopt.byCaller, and let the caller write that block",
    );
  }
  const others = stack.node.root.node.findAll().filter(TerraformStack.isStack);
  if (stack.dependencies.length > 0 || others.some((other) => other.dependencies.includes(stack))) {
    refuse(
      "dependencies",
      "a module cannot read another stack, nor be read as one",
      "pass such values through its variables and outputs",
    );
  }

  const required = Object.entries(required_providers as Record<string, { version?: string }>).map(
    ([name, requirement]) => {
      const blocks = valuesAt(json.provider, name).filter(isObject);
      const configured = blocks.flatMap(Object.keys).filter((key) => key !== "alias" && key !== "//");
      if (configured.length > 0) {
        const problem = `sets ${[...new Set(configured)].join(", ")}, and a module that configures a provider cannot have count or for_each`;
        const fix = "leave the settings to the caller, and remove verifyLogin, which configures a provider to log in";
        refuse(`the provider ${name}`, problem, fix);
      }
      const aliases = blocks.flatMap(({ alias }) => (alias ? `${name}.${alias}` : []));
      // Prebuilt bindings pin one release, which would bind every caller to it.
      const version = requirement.version?.replace(/^(?=\d)/, ">= ");
      return [name, { ...requirement, version, configuration_aliases: aliases.length > 0 ? aliases : undefined }];
    },
  );
  json.terraform = { required_version: ">= 1.5.7", ...settings, required_providers: Object.fromEntries(required) };
  json["//"] = { metadata: { stackName: stack.node.id, [MODULE_FLAG]: true } };
  delete json.provider;
  [POSTPONE_VARIABLE, REVOKE_VARIABLE].forEach((name) => delete (json.variable as Json | undefined)?.[name]);
  completeMessages([json.resource, json.check]);
}

/** A module does not know its own address, so each command in a message gets a place for it. */
function completeMessages(value: unknown): void {
  if (isObject(value) && typeof value.error_message === "string") {
    const commands = /(?<=-replace=|-target=|state rm |state rm \S+ )[a-z]\w*\.[\w-]*\w(\[\d\])?/g;
    const completed = value.error_message.replace(commands, "'MODULE.$&'");
    value.error_message = completed + (completed === value.error_message ? "" : `\n\n${COMPLETION}`);
  } else if (typeof value === "object" && value !== null) {
    Object.values(value).forEach(completeMessages);
  }
}
