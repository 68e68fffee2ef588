/** Writes the generated part of docs/reference/errors.md from the messages in `lib/`. */
import * as fs from "fs";
import * as path from "path";
import * as ts from "typescript";
import { descendants, MessageReader, Part, propertyOf } from "./message-reader";

const LIB = path.join(__dirname, "../lib");
export const PAGE = path.join(__dirname, "../docs/reference/errors.md");
const MARK = "<!-- `npm run error-index` writes the rest of this page. -->";

/** The page's sections: a title, the page that explains it, and its files in `lib/`. The last match counts. */
const SECTIONS: [string, string, RegExp][] = [
  ["Shared checks of input", "extending/custom.md", /^props\//],
  ["Installation and Terraform", "start/installation.md", /^terraform\//],
  ["Any credential", "extending/own-credential.md", /^core\//],
  ["Schedules and rotations", "rotation/schedule.md", /^core\/(rotation|expiry)/],
  ["Strategies", "start/strategies.md", /^core\/(strategies\/|rotation-strategy|generations)/],
  [
    "Keeping the previous credential",
    "rotation/keep-previous.md",
    /keep-previous\/|generation-(fields|edits)|as-at-issue/,
  ],
  ["Password stores", "rotation/password-store.md", /^core\/.*-store/],
  ["Adoption", "guides/adoption.md", /^core\/(adoption|kept-settings)/],
  ["Renaming and moving", "guides/refactoring.md", /^core\/.*moved/],
  ["Groups", "guides/groups.md", /credential-group/],
  ["Stored credentials", "guides/several-stacks.md", /stored-credential/],
  ["Database users", "credentials/rotating-db-user.md", /rotating-db-user|generated-password|complete-rules/],
  ["PostgreSQL", "credentials/postgresql.md", /\/postgresql\//],
  ["MySQL", "credentials/mysql.md", /\/mysql\//],
  ["OVH", "credentials/ovh.md", /\/ovh\//],
  ["Random secrets", "credentials/secret.md", /\/random\//],
  ["Certificates", "credentials/certificate.md", /\/tls\//],
  ["Signing keys", "credentials/signing-key.md", /signing-key/],
  ["IBM service credentials", "credentials/stable-service-credential.md", /\/ibm\//],
  ["Intersight", "credentials/drive-security-policy.md", /\/intersight\//],
  ["VMware Cloud Foundation", "credentials/vcf.md", /\/vcf\//],
  [
    "Any delivery",
    "deliveries/deliveries.md",
    /^core\/.*(delivery|rollout|payload|content|own-text|claims|version-first)/,
  ],
  ["Kubernetes", "deliveries/deliveries.md#kubernetes-secret", /\/kubernetes\//],
  ["Secrets Manager and SSM", "deliveries/deliveries.md#secrets-manager-and-ssm", /\/aws\//],
  ["ECS restarts", "deliveries/ecs.md", /ecs-restart/],
  ["IAM access keys", "credentials/access-key.md", /access-key/],
  [
    "Managed master passwords",
    "credentials/managed-master-secret.md",
    /\/aws\/.*(master|managed|database|known-password|arn-consumers|own-copies|schedule-rules|secret-key)/,
  ],
  ["Azure Key Vault", "deliveries/azure-key-vault.md", /\/azure\//],
  ["Entra ID client secrets", "credentials/azure-client-secret.md", /client-secret/],
  ["Google Secret Manager", "deliveries/google-secret-manager.md", /\/google\//],
  ["Google service account keys", "credentials/service-account-key.md", /service-account-key|key-checks/],
  ["Vault", "deliveries/vault.md", /\/vault\//],
  ["GitHub", "deliveries/github.md", /\/github\//],
  ["Guards", "extending/guards.md", /^guards\//],
  ["Checks", "tools/checks.md#rules", /^checks\//],
  ["Assertions", "tools/testing.md", /credential-assertions|stored-format/],
  ["Any command", "tools/apply.md", /^cli\//],
  ["The apply command", "tools/apply.md", /^cli\/apply\//],
  ["The review command", "tools/plan-review.md", /^cli\/review\//],
  ["The status command", "tools/status.md", /^cli\/status\//],
];

const KINDS = {
  error: "Errors at synth",
  warning: "Warnings at synth",
  stop: "Errors in a plan or an apply",
  notice: "Warnings in a plan or an apply",
  risk: "Why `credential-lifecycle apply` leaves the remedy to you",
  finding: "Findings",
  command: "Messages",
};
type Kind = keyof typeof KINDS;

/** The calls that make a message. A number stands for the argument at that place. */
const CALLS: [RegExp, Kind, (number | string)[]][] = [
  [/^(Props\.error|inputError)$/, "error", [1, ": ", 2, "; ", 3]],
  [/^(Props\.warn|inputWarning)$/, "warning", [1, ": ", 2, "; ", 3]],
  [/^upgradeError$/, "error", [1, ": ", 2, "; ", 3]],
  [/^failIf$/, "stop", [1]],
  [/\.replaceOnRotation$/, "stop", [1]],
  [/^Props\.message$/, "stop", [1, ": ", 2, "; ", 3]],
  [/^Props\.condition$/, "stop", [1, ": ", 3, "; ", 4]],
  [/^Error$/, "error", [0]],
  [/\.addWarning$/, "warning", [0]],
  [/^failIfAny$/, "error", [0]],
  [/\.withRisk$/, "risk", ["the remedy ", 0]],
  [/^CommandError$/, "command", [0]],
  [/^InputError$/, "command", ["‹file›: ", 0, "; ", 1]],
  [/^(failed|this\.ending)$/, "command", [1]],
];

/** The calls, properties and declarations whose text is no message, or only ends one of the shared checks of input. */
const OTHER_TEXT = [
  /^(Props\.require\w+|allowed)$/,
  // Why a credential rotates, and the names of places.
  /\.addTrigger$|^(causes|schedule|target|this\.target|placeOf|describe|description)$/,
  /^(HELP|help|about|displayName|role_definition_name|PROMETHEUS_ENGINES|OF_DROPPED_ACCOUNTS)$/,
  // SQL, and the name of a workload.
  /^(DEFINERS|older|isInUse)$|\.rollout$/,
];

/** The files whose other text is data or a report. The commands' own pages explain their reports. */
const REPORTS = /^(catalog\/|cli\/review\/(?!command|input|verdict)|cli\/status\/(?!command|folders|policy|repairs))/;

const fileOf = (node: ts.Node): string => path.relative(LIB, node.getSourceFile().fileName).split(path.sep).join("/");
const isCall = (node: ts.Node): node is ts.CallExpression => ts.isCallExpression(node) || ts.isNewExpression(node);
const callOf = (node: ts.Node) => (isCall(node) ? CALLS.find(([callee]) => callee.test(labelOf(node))) : undefined);

/** The name of what a node calls, assigns to or declares. */
function labelOf(node: ts.Node): string {
  const named = ts.isBinaryExpression(node) ? node.left : (node as ts.NamedDeclaration).name;
  return (isCall(node) ? node.expression : named)?.getText() ?? "";
}

const isWithin = (node: ts.Node, label: RegExp): boolean =>
  ts.findAncestor(node, (outer) => label.test(labelOf(outer))) !== undefined;

/** The kind and the parts of the message that a node makes, if it makes one. */
function messageAt(node: ts.Node, checker: ts.TypeChecker): [Kind, Part[]] | undefined {
  const [, kind, format] = callOf(node) ?? [];
  // A caller that takes only the condition discards the message.
  if (kind && format && isCall(node) && labelOf(node.parent) !== "{ condition }") {
    const byDefault = (i: number) => checker.getResolvedSignature(node)?.getDeclaration().parameters[i].initializer;
    return [kind, format.map((i) => (typeof i === "string" ? i : (node.arguments[i] ?? byDefault(i) ?? "")))];
  }
  // These two files keep their messages in lists of three.
  if (ts.isArrayLiteralExpression(node) && /database-warnings|master-switch/.test(fileOf(node))) {
    const [prop, problem, fix] = node.elements;
    return fix && [/warnings/.test(fileOf(node)) ? "warning" : "error", [prop, ": ", problem, "; ", fix]];
  }
  const [prop, problem, fix] = ["prop", "problem", "fix"].map((name) => propertyOf(node, name));
  const rule = problem && fix && ruleOf(node);
  if (problem && fix && (rule || prop)) {
    return prop
      ? ["error", [prop, ": ", problem, "; ", fix]]
      : ["finding", [`[${rule}] `, problem, ". Fix: ", fix, "."]];
  }
  const message = propertyOf(node, "message") ?? propertyOf(node, "error_message");
  return message && !fileOf(node).startsWith("cli/") ? ["stop", [message]] : undefined;
}

/** The id of the rule that a node is in, or else of the next one in its file, since helpers stand above their rule. */
function ruleOf(node: ts.Node): string | undefined {
  return descendants(node.getSourceFile())
    .filter(({ end }) => end >= node.end)
    .flatMap((later) => propertyOf(later, "id") ?? propertyOf(later, "rule") ?? [])
    .find(ts.isStringLiteral)?.text;
}

/** Where a message appears, which the code around it may decide. */
function kindAt(node: ts.Node, kind: Kind): Kind {
  const around: [Kind, boolean][] = [
    ["command", fileOf(node).startsWith("cli/")],
    ["notice", isWithin(node, /^Props\.warnAtPlan$/)],
    ["warning", isWithin(node, /\.addWarning$/)],
    ["error", isWithin(node, /\.addValidation$/)],
  ];
  return around.find(([, applies]) => applies)?.[0] ?? kind;
}

/** The stretches of a string or a template between its variable parts. */
function stretchesOf(node: ts.Node): string[] {
  if (ts.isTemplateExpression(node)) {
    return [node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text);
  }
  return ts.isStringLiteralLike(node) ? [node.text] : [];
}

const wordsIn = (text: string): number => text.split(/\s/).filter((word) => /^[a-z']+[,.:;]?$/i.test(word)).length;

const asMarkdown = (text: string): string =>
  text
    .replace(/\s+/g, " ")
    .replace(/[*<`\\$]/g, "\\$&")
    .trim();

/**
 * The page as it should be, and each phrase in `lib/` that is neither on it nor known to be other text.
 *
 * @param added Further source files for a test, by their paths in `lib/`.
 */
export function errorIndex(added: Record<string, string> = {}): { page: string; unseen: string[] } {
  const sources = new Map(Object.entries(added).map(([file, text]) => [path.join(LIB, file), text]));
  const options = { noResolve: true, noLib: true, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => sources.get(path.normalize(file)) ?? ts.sys.readFile(file);
  const program = ts.createProgram([...ts.sys.readDirectory(LIB, [".ts"]), ...sources.keys()], options, host);
  const checker = program.getTypeChecker();
  const nodes = program.getSourceFiles().flatMap((file) => descendants(file));
  // The shared checks are listed once, and not again for each call.
  const calls = nodes.filter(ts.isCallExpression).filter((call) => !callOf(call) && !/^Props\./.test(labelOf(call)));
  const reader = new MessageReader(checker, calls);

  const rows = nodes.flatMap((node) => {
    const [kind, parts] = messageAt(node, checker) ?? [];
    if (!kind || !parts) {
      return [];
    }
    const section = SECTIONS.filter(([, , files]) => files.test(fileOf(node))).pop();
    // A helper that only passes a message on has no words of its own.
    const texts = reader.texts(parts).filter((text) => wordsIn(text) >= 2 && !/‹(problem|message)›/.test(text));
    return texts.map((text) => ({
      section,
      kind: kindAt(node, kind),
      line: `- ${asMarkdown(text.replace(/^‹path›: /, ""))}`,
    }));
  });

  const sections = SECTIONS.flatMap((section) => {
    const listed = new Set<string>();
    const lists = Object.entries(KINDS).flatMap(([kind, title]) => {
      const lines = rows
        .filter((row) => row.section === section && row.kind === kind)
        .flatMap(({ line }) => (!listed.has(line) && listed.add(line) ? line : []));
      return lines.length > 0 ? [`**${title}**`, lines.sort().join("\n")] : [];
    });
    const [title, link] = section;
    return [`## ${title}`, `Explained in [${link.split("#")[0]}](../${link}).`, ...lists];
  });
  const [byHand] = fs.readFileSync(PAGE, "utf8").split(MARK);
  const page = `${[byHand + MARK, ...sections].join("\n\n")}\n`;

  const checks = nodes.filter(isCall).filter((call) => /^Props\.require(Match|Text)$/.test(labelOf(call)));
  const known = page + asMarkdown(checks.flatMap((call) => reader.texts(call.arguments.slice(-1))).join(" "));
  const unseen = nodes
    .filter((node) => wordsIn(stretchesOf(node).join("?")) >= 3 && !REPORTS.test(fileOf(node)))
    .filter((node) => !ts.findAncestor(node, ts.isTaggedTemplateExpression))
    .filter((node) => !OTHER_TEXT.some((label) => isWithin(node, label)))
    .filter((node) => stretchesOf(node).some((text) => !known.includes(asMarkdown(text.replace(/^\W+|\W+$/g, "")))))
    .map((node) => `${fileOf(node)}: ${node.getText()}`);
  return { page, unseen };
}

if (require.main === module) {
  const { page, unseen } = errorIndex();
  fs.writeFileSync(PAGE, page);
  unseen.forEach((text) => console.error(`Not in the index: ${text}`));
}
