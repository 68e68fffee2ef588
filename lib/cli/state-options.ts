/** The options that `status` and `history` share, since both read states and print them in the same formats. */
import { parseArgs, ParseArgsConfig } from "util";
import { CommandError } from "./outcome";

const SHARED = {
  format: { type: "string", short: "f", default: "table" },
  var: { type: "string", multiple: true },
  "var-file": { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
} as const;

type Parsed<Own> = ReturnType<typeof parseArgs<{ options: typeof SHARED & Own; allowPositionals: true }>>;

/** @param own The command's further options. */
export function parseStateOptions<Own extends NonNullable<ParseArgsConfig["options"]>>(
  args: string[],
  own: Own,
): Parsed<Own> & { variables: string[] } {
  const spelled = args.map((arg) => arg.replace(/^-(?=var(-file)?(=|$))/, "--"));
  const options: ParseArgsConfig["options"] = { ...SHARED, ...own };
  const { tokens, ...parsed } = parseArgs({ args: spelled, options, allowPositionals: true, tokens: true });
  // A later value overrides an earlier one, so the order is kept.
  const variables = tokens.flatMap((one) =>
    one.kind === "option" && /^var/.test(one.name) ? `-${one.name}=${one.value}` : [],
  );
  return { ...(parsed as Parsed<Own>), variables };
}

export function formatNamed<Format>(name: string, formats: Map<string, Format>): Format {
  const format = formats.get(name.toLowerCase());
  if (!format) {
    throw new CommandError(
      `--format: ${JSON.stringify(name)} is not known; use table, json, markdown, csv or prometheus`,
    );
  }
  return format;
}
