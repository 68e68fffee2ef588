/** The lint rules that keep `lib/` in layers. docs/reference/architecture.md says what each layer is for. */

/** From the bottom up. Each layer may import those before it. */
const LAYERS = [
  ["calendar"],
  ["terraform"],
  ["props"],
  ["guards"],
  ["core"],
  ["public.ts", "kit"],
  ["providers"],
  ["credential-source.ts", "delivery.ts", "db-engine.ts", "password-store.ts"],
  ["catalog"],
  ["model"],
  ["checks"],
  ["index.ts"],
  ["cli"],
];

const ADAPTER = "lib/terraform/private/framework.ts";

interface Restriction {
  readonly selector: string;
  readonly message: string;
}

const inLib = (names: string[]): string[] => names.map((name) => `./lib/${name}`);

const downwards = LAYERS.slice(0, -1).map((layer, i) => ({
  target: inLib(layer),
  from: inLib(LAYERS.slice(i + 1).flat()),
  message: "Imports point down the layers; move what both need into the lower one.",
}));

const withinProvider = (name: string) => ({
  target: `./lib/providers/${name}`,
  from: "./lib",
  except: [`./providers/${name}`, "./public.ts", "./kit", "./terraform/bindings.ts"],
  message: "A provider imports only its own folder, lib/public.ts, lib/kit and lib/terraform/bindings.ts.",
});

/** A member by its name, whether it is read with a dot, with brackets or by destructuring. */
const member = (names: string): string =>
  [
    `MemberExpression[property.name=/^(${names})$/]`,
    `MemberExpression[property.value=/^(${names})$/]`,
    `ObjectPattern > Property[key.name=/^(${names})$/]`,
  ].join(", ");

const FRAMEWORK_INTERNALS: Restriction[] = [
  member("rawOverrides|_elementType|_logicalIdOverride|_friendlyUniqueId|_fqnToken"),
  // A subclass may override this method and call its parent's.
  "MemberExpression[property.name='synthesizeAttributes'][object.type!='Super']",
  "AssignmentExpression > MemberExpression.left[property.name=/^to(Hcl)?Terraform$/]",
  member("prototype|__proto__|[gs]etPrototypeOf|defineProperty|defineProperties|getOwnPropertySymbols"),
  "CallExpression[callee.object.name='Symbol'][callee.property.name='for']",
  "Literal[raw=/TfToken/], TemplateElement[value.raw=/TfToken/]",
  String.raw`ImportDeclaration[source.value=/^(cdktf|cdktn|constructs)\u002F/]`,
].map((selector) => ({ selector, message: `The framework does not promise this; use it only in ${ADAPTER}.` }));

const OWN_INTERNALS: Restriction = {
  selector: member("_.+"),
  message: "A provider uses only what users can; make the member public, or do without it.",
};

/** Words that may stand in the comments of the lower layers, but not in their names and strings. */
const VENDOR = "/aws|ovh|ibm|vcf|intersight|kubernetes|postgres|mysql|mongo|secrets.?manager/i";

const VENDOR_NAMES: Restriction = {
  selector: `Identifier[name=${VENDOR}], Literal[raw=${VENDOR}], TemplateElement[value.raw=${VENDOR}]`,
  message: "This layer names no vendor; move the code to lib/providers.",
};

/** ESLint's `overrides` for the layers. Where two match a file, the later one's list of syntax counts. */
export function layerOverrides(providers: string[]) {
  const refusing = (...restrictions: Restriction[]) => ({ "no-restricted-syntax": ["error", ...restrictions] });
  const zones = [...downwards, ...providers.map(withinProvider)];
  return [
    {
      files: ["lib/**/*.ts"],
      rules: { "import/no-restricted-paths": ["error", { zones }], ...refusing(...FRAMEWORK_INTERNALS) },
    },
    { files: ["lib/{terraform,props,guards,core}/**/*.ts"], rules: refusing(...FRAMEWORK_INTERNALS, VENDOR_NAMES) },
    { files: ["lib/providers/**/*.ts"], rules: refusing(...FRAMEWORK_INTERNALS, OWN_INTERNALS) },
    { files: [ADAPTER], rules: refusing(VENDOR_NAMES) },
  ];
}
