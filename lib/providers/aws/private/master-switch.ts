/**
 * The switch is the database's argument that hands its password to AWS, such as `manage_master_user_password`. This
 * reads the switch and the password at synth, after every setter and override, and checks that they fit together.
 */
import { Lazy, TerraformLocal, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { DatabaseKind } from "./database-kinds";
import { Hcl, Props, Resources, SecretValue, Synthesis } from "../../../public";

/** Stands for an argument that only Terraform can resolve. */
export const DYNAMIC = Symbol();

export class MasterSwitch {
  /** An expression for whether the configuration hands the password to AWS. */
  readonly managed: string;
  private readonly written: () => Record<string, unknown>;

  constructor(
    private readonly scope: Construct,
    private readonly database: TerraformResource,
    private readonly kind: DatabaseKind,
    private readonly known?: SecretValue,
  ) {
    // An edit that changes nothing, to read the body as it is before the edits below.
    this.written = Resources.edit(database, { edit: () => undefined }).read;
    this.managed = Hcl.of`(tobool(${this.argument(kind.flag)}) == true)`;
    this.guard();
    this.wire();
  }

  /** A token for an argument as its author wrote it; undefined if there is none. */
  argument(name: string | undefined): unknown {
    return Lazy.anyValue({ produce: () => name && this.written()[name] });
  }

  /** Whether the switch is on, or is a token. Ask at synth. */
  get mayBeOn(): boolean {
    return this.literal(this.kind.flag) === DYNAMIC || !this.mayBeOff;
  }

  /** Whether the switch is off, or is a token. Ask at synth. */
  get mayBeOff(): boolean {
    return String(this.literal(this.kind.flag)) !== "true";
  }

  /** Like `literal`, but undefined for an argument under `ignore_changes`, which the live database need not match. */
  effective(name: string | undefined): unknown {
    const ignored = [(this.written().lifecycle as Record<string, unknown> | undefined)?.ignore_changes].flat();
    return ignored.includes(name) || ignored.includes("all") ? undefined : this.literal(name);
  }

  /** An argument's value as it stands now: `DYNAMIC` for a token, and undefined if there is none. */
  literal(name: string | undefined): unknown {
    const value = name && Synthesis.peek(this.scope, this.written()[name]);
    return Hcl.isLiteral(value) ? (value ?? undefined) : DYNAMIC;
  }

  /** The provider refuses a password even beside a flag that is false, so only one of the two is ever set. */
  private wire(): void {
    const { kind, known, managed } = this;
    const flag = Hcl.of`(${managed} ? true : null)`;
    const whileUnmanaged = (value: unknown): string => Hcl.of`(${managed} ? null : ${value})`;
    const password = known && whileUnmanaged(known.unsafeUnwrap());
    const passwordArguments =
      known?.ephemeralVersion === undefined
        ? { [kind.password]: password }
        : {
            [`${kind.password}_wo`]: password,
            [`${kind.password}_wo_version`]: whileUnmanaged(Hcl.revision(Hcl.of`sha256(${known.ephemeralVersion})`)),
          };
    Resources.edit(this.database, {
      edit: (body) => {
        const literal = this.literal(kind.flag);
        const on = String(literal) === "true";
        body[kind.flag] = literal === DYNAMIC ? flag : on || undefined;
        if (known && !on && (body[kind.password] ?? body[`${kind.password}_wo`] ?? undefined) === undefined) {
          Object.assign(body, passwordArguments);
        }
      },
    });
  }

  /** Each rule fails at synth if literals break it, and otherwise at plan, before the database is touched. */
  private guard(): void {
    const { scope, database, kind, known, managed } = this;
    const { path } = database.node;
    const own = Hcl.of`${Lazy.anyValue({ produce: () => this.written()[this.passwordArgument()] })}`;
    const fallback = known?.unsafeUnmarked();
    const mode = Lazy.anyValue({ produce: () => this.effective("engine_mode") && this.written().engine_mode });
    const rules = {
      primary: {
        holds: Hcl.of`(${this.argument(kind.replicaOf)} == null || ${this.argument(kind.replicaOf)} == "")`,
        error: ["database", `${path} is a read replica, which has no master secret`, "pass its source database"],
      },
      exclusive: {
        holds: Hcl.of`(!${managed} || ${own} == null)`,
        error: [
          "database",
          `${path} sets both a password and ${kind.flag}`,
          "remove the password from it, and pass that as knownPassword",
        ],
      },
      known: {
        holds: Hcl.of`(${managed} || (${fallback} != null && ${fallback} != ""))`,
        error: [
          "knownPassword",
          `is needed while AWS does not manage the password of ${path}`,
          `give it, or set ${kind.flag} to true`,
        ],
      },
      same: {
        holds: Hcl.of`(${managed} || ${own} == null || ${fallback} == null || ${own} == ${fallback})`,
        error: [
          "knownPassword",
          `differs from the password that ${path} sets`,
          "remove the password from the database",
        ],
      },
      provisioned: {
        holds: Hcl.of`(!${managed} || ${mode} != "serverless")`,
        error: [
          "database",
          `${path} is an Aurora Serverless v1 cluster, whose password AWS cannot manage`,
          `leave ${kind.flag} off and give knownPassword, or move to Serverless v2`,
        ],
      },
    };
    const error = (name: keyof typeof rules): Error => {
      const [prop, problem, fix] = rules[name].error;
      return Props.error(scope, prop, problem, fix) as Error;
    };

    // Terraform prints the source of a failed condition and the values that it refers to. These rules refer to the
    // password, so they are evaluated in a local, and the conditions see only the results.
    const names = (Object.keys(rules) as (keyof typeof rules)[]).filter(
      (name) => name !== "provisioned" || database.terraformResourceType === "aws_rds_cluster",
    );
    const holds = new TerraformLocal(
      scope,
      "Rules",
      Object.fromEntries(names.map((name) => [name, rules[name].holds])),
    );
    for (const name of names) {
      const condition = Hcl.of`${holds.asString}.${Hcl.code(name)}`;
      Resources.amend(database, { precondition: { condition, message: error(name).message } });
    }

    Synthesis.whenComplete(scope, {
      run: () => {
        const flag = this.literal(kind.flag) ?? false;
        const source = this.literal(kind.replicaOf);
        const password = this.literal(this.passwordArgument());
        if (flag !== DYNAMIC && !["true", "false"].includes(String(flag))) {
          throw Props.error(scope, "database", `${kind.flag} of ${path} is ${Props.shown(flag)}`, "use true or false");
        }
        if (source && source !== DYNAMIC) {
          throw error("primary");
        }
        if (String(flag) === "true" && password !== undefined && password !== DYNAMIC) {
          throw error("exclusive");
        }
        if (String(flag) === "true" && this.effective("engine_mode") === "serverless") {
          throw error("provisioned");
        }
        if (String(flag) === "false" && !known) {
          throw error("known");
        }
      },
    });
  }

  private passwordArgument(): string {
    const writeOnly = `${this.kind.password}_wo`;
    return this.literal(writeOnly) === undefined ? this.kind.password : writeOnly;
  }
}
