import { TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import {
  ConfirmedUpdate,
  DbEngineBindOptions,
  DbEngineConfig,
  GeneratedPassword,
  Hcl,
  IDbEngine,
  KeptSettings,
  Marker,
  PasswordRules,
  Props,
  Resources,
} from "../../public";
import { binding } from "../../terraform/bindings";

type UserModule = typeof import("@cdktf/provider-aws/lib/elasticache-user");

/** The options of `DbEngine.elastiCacheValkey` and `DbEngine.elastiCacheRedis`. */
export interface ElastiCacheOptions {
  /** What the user may do, such as `on ~shop:* +@read`. Changing it issues no new password. */
  readonly accessString: string;

  /**
   * The id by which a user group lists the user; it is the user's `grantee`. Changing it replaces the user.
   *
   * @default - the user's name, in lower case and with `-` for each other character
   */
  readonly userId?: string;

  /**
   * What the password looks like. ElastiCache takes 16 to 128 characters, and none of `,"/@`.
   *
   * @default - 32 letters and digits
   */
  readonly passwordRules?: PasswordRules;
}

/** One user under every strategy. Under `keepPrevious` it holds two passwords. */
export class ElastiCacheEngine implements IDbEngine {
  constructor(
    private readonly engine: "redis" | "valkey",
    private readonly options: ElastiCacheOptions,
  ) {}

  public bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig {
    const { rotation, adopt, provider, dependsOn, username = "" } = options;
    const { generations } = rotation;
    const userId = this.userIdOf(scope, username);
    const accessString = this.accessStringOf(scope);
    generations?.limitToTwo("ElastiCache allows a user two passwords");
    // A new name or id replaces the user, which all generations share.
    rotation.addExclusiveTrigger("username", `${username} ${userId}`);
    const password = GeneratedPassword.of(scope, {
      rotation,
      passwordRules: this.checkedRules(scope),
      passwordRulesProp: "engine.passwordRules",
      currentPassword: adopt?.currentPassword,
    });

    const live = generations?.all(password.unsafeUnwrap()) ?? Hcl.of`[${password.unsafeUnwrap()}]`;
    // There is no room to repair a failed write by another rotation, so the same passwords are sent again. The provider
    // takes an empty one for a change, and leaves it out of the request.
    const update = generations && new ConfirmedUpdate(scope, "Passwords", { values: { live: Hcl.fingerprint(live) } });
    const passwords = update ? Hcl.of`concat(${live}, ${update.flipped} ? [""] : [])` : live;

    const { ElasticacheUser } = binding<UserModule>(scope, "aws", "elasticache-user");
    const user = new ElasticacheUser(scope, "Resource", {
      provider,
      dependsOn,
      engine: this.engine,
      userId,
      userName: Hcl.text(username),
      accessString: Hcl.text(accessString),
      authenticationMode: { type: "password", passwords: Token.asList(Token.asAny(passwords)) },
    });
    // An adopted user may have these. Removing them would send an empty list of passwords.
    Resources.amend(user, { ignoreChanges: ["passwords", "no_password_required"] });
    new KeptSettings(scope, "Kept", { resource: user, adopted: adopt !== undefined, paths: ["tags"] });
    this.requireSameSpelling(scope, user, accessString);

    return {
      resource: user,
      username: user.userName,
      password,
      grantee: user.getStringAttribute("user_id"),
      engineName: this.engine,
      defaultScheme: "rediss",
      defaultPort: 6379,
      target: `the ElastiCache user ${userId}`,
      holdsGenerations: true,
      triggers: { password: Hcl.fingerprint(password.unsafeUnwrap()) },
      readyAfter: update && [update.track(user, "the live passwords", adopt !== undefined).resource],
    };
  }

  /** ElastiCache keeps an id in lower case, and the provider would replace the user in every apply. */
  private userIdOf(scope: Construct, username: string): string {
    Props.requireMatch(scope, "username", username, /^[!-~]{1,120}$/, "up to 120 ASCII characters with no space");
    const { userId } = this.options;
    const id =
      userId ??
      (Hcl.isToken(username)
        ? Hcl.of`replace(${username}, "/[^A-Za-z0-9]/", "-")`
        : username.replace(/[^a-z\d]/gi, "-"));
    const allowed =
      "an id of a letter and then letters, digits and -, and not default, which is ElastiCache's own user";
    Props.requireMatch(scope, "engine.userId", id, /^(?!default$)[a-z][a-z\d-]*$/i, allowed);
    return Hcl.isToken(id) ? Hcl.of`lower(${id})` : id.toLowerCase();
  }

  /** As ElastiCache answers it: with single spaces, and with `-@all` before the commands unless they start from all. */
  private accessStringOf(scope: Construct): string {
    const { accessString } = this.options;
    Props.requireText(scope, "engine.accessString", accessString, "rules such as on ~shop:* +@read");
    if (Hcl.isToken(accessString)) {
      return accessString;
    }
    const rules = accessString.trim().split(/\s+/);
    if (
      !rules.some((rule) => /^(on|off)$/.test(rule)) ||
      rules.some((rule) => /^([<>#!]|nopass$|resetpass$)/.test(rule))
    ) {
      const fix = "start it with on, and leave out the rules for passwords";
      throw Props.error(scope, "engine.accessString", "would not let the user log in with its own password alone", fix);
    }
    const first = rules.findIndex((rule) => /^[+-]/.test(rule));
    const hasStart = rules.some((rule) => /^([+-]@all|(all|no)commands)$/.test(rule));
    rules.splice(first < 0 ? rules.length : first, 0, ...(hasStart ? [] : ["-@all"]));
    return rules.join(" ");
  }

  /** Any other spelling would show as a change in every plan. No delivery waits for this check. */
  private requireSameSpelling(scope: Construct, user: TerraformResource, accessString: string): void {
    const live = user.getStringAttribute("access_string");
    const problem = `ElastiCache spells it "${live}", so no plan would be empty`;
    Resources.amend(new Marker(scope, "Spelling"), {
      precondition: Props.condition(
        scope,
        "engine.accessString",
        Hcl.of`(${live} == ${accessString})`,
        problem,
        "write it so",
      ),
    });
  }

  private checkedRules(scope: Construct): PasswordRules | undefined {
    const { length, specialCharacters } = this.options.passwordRules ?? {};
    Props.requireInteger(scope, "engine.passwordRules.length", length, 16, 128);
    if (specialCharacters) {
      const prop = "engine.passwordRules.specialCharacters";
      Props.requireMatch(scope, prop, specialCharacters, /^[^,"/@]+$/, 'none of ,"/@, which ElastiCache refuses');
    }
    return this.options.passwordRules;
  }
}
