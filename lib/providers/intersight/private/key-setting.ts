/**
 * The `key_setting` of a drive security policy.
 *
 * With `legacyProvider`, users' state holds a digest of every value here that is not null, and a new digest counts as a
 * changed key. So never change what is rendered for the same props.
 */
import { TerraformLocal } from "cdktf";
import { Construct } from "constructs";
import { managedObject } from "./objects";
import { LifecycleCondition, Duration, Hcl, Props, SecretValue } from "../../../public";
import { KmipServer, ManualDriveKey, RemoteDriveKey } from "../drive-keys";

/** A pattern that JavaScript and Terraform read alike, and the same in words. */
interface Rule {
  readonly pattern: string;
  readonly allowed: string;
}

const NEW_KEY: Rule = {
  pattern: "^[a-zA-Z0-9=!&#$%+^@_*-]{8,32}$",
  allowed: "8 to 32 letters, digits and =!&#$%+^@_*-",
};
const EXISTING_KEY: Rule = { pattern: "^[ -~]{1,32}$", allowed: "1 to 32 printable ASCII characters" };
const PASSWORD: Rule = { pattern: "[\\s\\S]", allowed: "a password that is not empty" };
const TIMEOUT = { min: Duration.seconds(1), max: Duration.seconds(250), step: "seconds" } as const;

export class KeySetting {
  /** The secrets that were given, by their paths on the resource. */
  readonly secrets: Record<string, string> = {};
  /** The paths of all the secrets of this kind of key. */
  readonly paths: string[] = [];
  /** Checks of the secrets that are tokens. The provider's own check prints the value that it rejects. */
  readonly preconditions: LifecycleCondition[] = [];

  /**
   * Returns the value of `key_setting`.
   *
   * @param resending An expression that is true when the provider must send the setting although state already holds
   * it. A read-only flag is then set to the opposite of what the service reports, so that the provider sees a change.
   * The provider never sends that flag itself.
   */
  readonly render: (resending?: string) => Record<string, unknown>[];

  /** @param hidesText Whether to keep secrets that are written out in the program out of what `render` returns. */
  constructor(
    private readonly scope: Construct,
    private readonly hidesText: boolean,
    manual?: ManualDriveKey,
    remote?: RemoteDriveKey,
  ) {
    if (manual && remote) {
      throw Props.error(scope, "manualKey", "cannot be used together with remoteKey", "remove one of the two");
    } else if (manual) {
      this.render = this.manual(manual);
    } else if (remote) {
      this.render = this.remote(remote);
    } else {
      throw Props.error(scope, "manualKey", "the policy has no key", "give manualKey or remoteKey");
    }
  }

  private manual(key: ManualDriveKey): KeySetting["render"] {
    Props.requireSecret(this.scope, "manualKey.newKey", key.newKey);
    const secrets = {
      new_key: this.secret("manualKey.newKey", "manual_key[0].new_key", key.newKey, NEW_KEY),
      existing_key: this.secret("manualKey.existingKey", "manual_key[0].existing_key", key.existingKey, EXISTING_KEY),
    };
    return (resending) =>
      managedObject({
        key_type: "Manual",
        manual_key: managedObject({ ...secrets, is_existing_key_set: null, is_new_key_set: flag(resending, true) }),
        remote_key: null,
      });
  }

  private remote(key: RemoteDriveKey): KeySetting["render"] {
    const { username, existingKey } = key;
    Props.requireText(
      this.scope,
      "remoteKey.serverCertificate",
      key.serverCertificate,
      "the servers' root certificate",
    );
    if (username !== undefined || key.password !== undefined) {
      Props.requireText(this.scope, "remoteKey.username", username as string, "the name that logs in to the servers");
    }
    if (!key.primaryServer) {
      throw Props.error(this.scope, "remoteKey.primaryServer", "is missing", "give the address of a KMIP server");
    }
    const at = "remote_key[0]";
    const password = this.secret("remoteKey.password", `${at}.auth_credentials[0].password`, key.password, PASSWORD);
    const fields = {
      existing_key: this.secret("remoteKey.existingKey", `${at}.existing_key`, existingKey, EXISTING_KEY),
      is_existing_key_set: null,
      primary_server: this.server("remoteKey.primaryServer", key.primaryServer),
      secondary_server: this.server("remoteKey.secondaryServer", key.secondaryServer),
      server_certificate: Hcl.text(key.serverCertificate),
    };
    const login = { use_authentication: username !== undefined, username: Hcl.optionalText(username), password };
    return (resending) =>
      managedObject({
        key_type: "Kmip",
        manual_key: null,
        remote_key: managedObject({
          ...fields,
          auth_credentials: managedObject({ ...login, is_password_set: flag(resending, password !== undefined) }),
        }),
      });
  }

  /** A server that is not given is switched off: null would keep the one that was there. */
  private server(prop: string, server?: KmipServer): Record<string, unknown>[] {
    const { address, port = 5696, timeout = Duration.seconds(60) } = server ?? {};
    if (server) {
      const allowed = "a host name or address alone, and give the port in its own prop";
      const host = /^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i;
      Props.requireMatch(this.scope, `${prop}.address`, address as string, host, allowed);
      Props.requireInteger(this.scope, `${prop}.port`, port, 1024, 65535);
      Props.requireDuration(this.scope, `${prop}.timeout`, timeout, TIMEOUT);
    }
    // A variable for the second server may be null.
    const isOptional = prop.endsWith("secondaryServer") && Hcl.isToken(address);
    return managedObject({
      enable_drive_security: isOptional ? Hcl.of`(${address} != null)` : Boolean(server),
      ip_address: Hcl.optionalText(address),
      port,
      timeout: timeout.toSeconds(),
    });
  }

  private secret(prop: string, at: string, secret: SecretValue | undefined, rule: Rule): string | undefined {
    const path = `key_setting[0].${at}`;
    this.paths.push(path);
    if (secret === undefined) {
      return undefined;
    }
    Props.requireSecret(this.scope, prop, secret);
    if (secret.ephemeralVersion !== undefined) {
      const problem = "is ephemeral, but the provider has no write-only argument";
      throw Props.error(this.scope, prop, problem, "pass an ordinary secret, and encrypt the state");
    }
    const value = (this.secrets[path] = secret.unsafeUnwrap());
    const [problem, fix] = ["is not valid", `use ${rule.allowed}`];
    if (Hcl.isToken(secret.unsafeUnmarked())) {
      const valid = Hcl.of`can(regex(${rule.pattern}, ${value}))`;
      this.preconditions.push(Props.condition(this.scope, prop, valid, problem, fix));
    } else if (!new RegExp(rule.pattern).test(secret.unsafeUnmarked())) {
      throw Props.error(this.scope, prop, problem, fix);
    }
    const hasText = Hcl.withoutTokens(secret.unsafeUnmarked(), "") !== "";
    return this.hidesText && hasText ? new TerraformLocal(this.scope, `Text-${prop}`, value).asString : value;
  }
}

function flag(resending: string | undefined, isSet: boolean): string | undefined {
  return resending && Hcl.of`(${resending} ? ${!isSet} : null)`;
}
