/** The ready-made modules. Their construct ids are in users' state, and never change. */
import { TerraformResource, Token } from "cdktf";
import { input, keeping, NOT_BLANK, output, provider, text, version, waitFor, wholeNumber } from "./inputs";
import * as lib from "../../lib";

const { Hcl, SecretValue } = lib;

export interface Definition {
  /** One or two sentences. */
  readonly summary: string;
  /** The page in `docs/credentials` on its construct. */
  readonly page: string;
  /** What to do besides the `moved` block, or why there is none. */
  readonly movingIn: string;
  /** Returns the resource that a live one can move to. */
  build(module: lib.CredentialModule): TerraformResource | undefined;
}

const KEEPS = "The previous one works for `keep_previous_days` after each rotation.";

function postgresqlUser(keeps: boolean): Definition["build"] {
  return (module) => {
    provider(module, "cyrilgdn/postgresql", ">= 1.26.0");
    const schedule = module.addSchedule();
    const username = text(
      module,
      "username",
      keeps ? "The name of the role that holds the grants. Each login's name starts with it." : "The role's name.",
      {
        rule: [
          "a name with no backslash that is not public, none or pg_*",
          (name) =>
            Hcl.of`(can(regex(${"^[^\\s\\\\]([^\\\\]*[^\\s\\\\])?$"}, ${name})) && !can(regex("^(pg_|public$|none$)", ${name})))`,
        ],
      },
    );
    const memberships =
      "Roles that the user is a member of through grants of yours. An update of the role grants each again, with no options.";
    const acceptMemberships = input(module, "accept_memberships", memberships, {
      type: "list(string)",
      default: [],
    }).listValue;
    const current = keeps
      ? undefined
      : text(
          module,
          "current_password",
          "The password of a role that you move in. Keep it set until the first rotation.",
          { default: null, sensitive: true, rule: NOT_BLANK },
        );
    const user = new lib.RotatingDbUser(module, "User", {
      engine: lib.DbEngine.postgreSql({ acceptMemberships }),
      username,
      schedule,
      strategy: keeps ? keeping(module, schedule) : undefined,
      adopt:
        current === undefined
          ? undefined
          : { byCaller: isSet(current), currentPassword: SecretValue.fromToken(orEmpty(current)) },
    });
    if (keeps) {
      waitFor(module, user);
      // Terraform extends this to the logins. It then drops an old one only after the caller's readers were written.
      const last = new lib.Marker(user, "DropLast");
      lib.Resources.amend(last, { createBeforeDestroy: true, dependsOn: [user.resource] });
    }
    output(module, "username", "The name that logs in.", user.username);
    output(module, "password", "Its password, once the server accepts it.", user.password);
    output(module, "grantee", "The role to grant privileges to. It is the same in every rotation.", user.grantee);
    version(module, user);
    return keeps ? undefined : user.resource;
  };
}

const isSet = (value: string): ReturnType<typeof Token.asAny> =>
  Token.asAny(Hcl.of`nonsensitive(sensitive(${value} != null))`);
const orEmpty = (value: string): string => Hcl.of`(${value} == null ? "" : ${value})`;

function secret(keeps: boolean): Definition["build"] {
  return (module) => {
    const schedule = module.addSchedule();
    const length = input(module, "length", "How many letters and digits it has. Changing it rotates.", {
      type: "number",
      default: 32,
      rule: wholeNumber(16, 256),
    });
    const adopted = input(module, "adopted", "Whether you move a live secret in, whose age is then not known.", {
      type: "bool",
      default: false,
    });
    const token = new lib.RotatingSecret(module, "Secret", {
      schedule,
      passwordRules: { length: length.numberValue },
      strategy: keeps ? keeping(module, schedule) : undefined,
      adopt: { byCaller: adopted.booleanValue },
    });
    output(module, "value", "The secret.", token.value);
    if (keeps) {
      waitFor(module, token);
      output(
        module,
        "previous_value",
        "The one before, or the same while there is none.",
        token.field("previous_value"),
      );
    }
    version(module, token);
    return token.resource;
  };
}

function accessKey(keeps: boolean): Definition["build"] {
  return (module) => {
    provider(module, "hashicorp/aws", ">= 6.25.0");
    const schedule = module.addSchedule();
    const username = text(module, "username", "The IAM user, who must have no other key.", {
      rule: ["1 to 64 letters, digits and _+=,.@-", /^[\w+=,.@-]{1,64}$/],
    });
    const key = new lib.RotatingAccessKey(module, "Key", {
      username,
      schedule,
      strategy: keeps ? keeping(module, schedule) : undefined,
    });
    if (keeps) {
      waitFor(module, key);
    }
    output(module, "access_key_id", "The id of the live key.", key.accessKeyId);
    output(module, "secret_access_key", "Its secret, once IAM has had time to spread it.", key.secretAccessKey);
    version(module, key);
    return key.resource;
  };
}

export const MODULES: Record<string, Definition> = {
  "postgresql-user": {
    summary: "A PostgreSQL user whose password rotates in place.",
    page: "postgresql",
    movingIn: "Set `current_password` in the same edit.",
    build: postgresqlUser(false),
  },
  "postgresql-user-keep-previous": {
    summary: `A PostgreSQL user with a new login for each rotation. ${KEEPS}`,
    page: "postgresql",
    movingIn:
      "This module starts with a new login. Move a live role into `postgresql-user` first. Then change the call's `source` to this module. That rotates once, and keeps the old password for `keep_previous_days`.",
    build: postgresqlUser(true),
  },
  secret: {
    summary: "A random token or webhook secret.",
    page: "secret",
    movingIn: "Set `adopted = true` in the same edit, so that `status` does not take the secret for a new one.",
    build: secret(false),
  },
  "secret-keep-previous": {
    summary:
      "A random token or webhook secret. After each rotation, `previous_value` has the one before for `keep_previous_days`.",
    page: "secret",
    movingIn: "Set `adopted = true` in the same edit, so that `status` does not take the secret for a new one.",
    build: secret(true),
  },
  "iam-access-key": {
    summary: "An IAM access key. The old key is deleted after your resources have the new one, in the same apply.",
    page: "access-key",
    movingIn: "The key stays until the next rotation.",
    build: accessKey(false),
  },
  "iam-access-key-keep-previous": {
    summary: `An IAM access key. ${KEEPS}`,
    page: "access-key",
    movingIn: "The key stays until the next rotation.",
    build: accessKey(true),
  },

  "ovh-mongodb-user": {
    summary:
      "A user of OVH's MongoDB whose new password reaches your resources in the apply that resets it. It cures [ovh/terraform-provider-ovh#559](https://github.com/ovh/terraform-provider-ovh/issues/559).",
    page: "ovh",
    movingIn: 'Set `current_password_reset` to the `password_reset` that the resource has, or to `""` if it has none.',
    build(module) {
      provider(module, "ovh/ovh", ">= 0.37.0");
      const current = text(
        module,
        "current_password_reset",
        "The `password_reset` of a user that you move in. Keep it set until the first rotation.",
        { default: null },
      );
      const user = new lib.RotatingDbUser(module, "User", {
        engine: lib.DbEngine.ovhMongoDb({
          serviceName: text(module, "service_name", "The id of the Public Cloud project.", { rule: NOT_BLANK }),
          clusterId: text(module, "cluster_id", "The id of the database cluster.", { rule: NOT_BLANK }),
          roles: input(module, "roles", "The user's roles, such as `readWrite@shop`.", {
            type: "list(string)",
            rule: [
              "a list of roles with their databases, such as readWrite@shop",
              (roles) => Hcl.of`alltrue([for role in ${roles} : can(regex("^[^@]+@[^@]+$", role))])`,
            ],
          }).listValue,
        }),
        username: text(module, "username", "The user's name, without `@admin`.", {
          rule: ["letters, digits, _, . and -, starting with neither . nor -", /^\w[\w.-]*$/],
        }),
        schedule: module.addSchedule(),
        adopt: { byCaller: isSet(current), currentPasswordReset: orEmpty(current) },
      });
      output(module, "username", "The name that logs in.", user.username);
      output(module, "password", "Its live password.", user.password);
      version(module, user);
      return user.resource;
    },
  },

  "rds-master-secret": {
    summary:
      "The secret of an RDS instance's managed master password, usable in the apply that switches it on. It cures [hashicorp/terraform-provider-aws#34094](https://github.com/hashicorp/terraform-provider-aws/issues/34094).",
    page: "managed-master-secret",
    movingIn: "The instance stays your resource, so nothing moves.",
    build(module) {
      provider(module, "hashicorp/aws", ">= 6.25.0");
      const { stringValue: instance } = input(
        module,
        "instance",
        "Your `aws_db_instance` itself. If its switch is a variable, give this module a `count` by that variable.",
        {
          type: "object({ identifier = string, resource_id = string, manage_master_user_password = bool })",
          rule: [
            "an aws_db_instance with manage_master_user_password = true",
            (value) => Hcl.of`(${value}.manage_master_user_password == true)`,
          ],
        },
      );
      // Its id is unknown when the instance is new to the module, so the secret is looked up only after that was applied.
      const applied = new lib.Marker(module, "Applied", {
        triggers: { instance: Hcl.of`${instance}.resource_id`, identifier: Hcl.of`${instance}.identifier` },
      });
      const master = new lib.ManagedMasterSecretRef(module, "Master", {
        instanceIdentifier: Hcl.after(Hcl.of`${instance}.identifier`, applied.id),
      });
      output(
        module,
        "secret_arn",
        "The ARN of the secret that holds the live username and password.",
        master.secretArn,
      );
      output(module, "kms_key_arn", "The ARN of the key that encrypts it.", master.kmsKeyArn);
      output(module, "username", "The master username.", master.username);
      return undefined;
    },
  },

  "ibm-service-credential": {
    summary:
      "A service credential in IBM Cloud Secrets Manager that is not reissued when a default is written out. It cures [IBM-Cloud/terraform-provider-ibm#5739](https://github.com/IBM-Cloud/terraform-provider-ibm/issues/5739).",
    page: "stable-service-credential",
    movingIn:
      "The secret keeps its labels and its rotation. The module has no `ttl`, so it is not for a secret that has one.",
    build(module) {
      provider(module, "IBM-Cloud/ibm", ">= 1.70.0");
      const crn: Parameters<typeof text>[3] = { rule: ["a CRN, which starts with crn:v1:", /^crn:v1:/] };
      const credential = new lib.StableServiceCredential(module, "Credential", {
        instanceId: text(module, "instance_id", "The GUID of the Secrets Manager instance.", {
          rule: ["the instance's GUID, not its CRN", /^[\w-]+$/],
        }),
        name: text(module, "name", "The secret's name.", {
          rule: ["2 to 256 letters, digits, _, . and -", /^\w[\w.-]{0,254}[A-Za-z0-9]$/],
        }),
        sourceServiceCrn: text(module, "source_service_crn", "The CRN of the service that the credential is for.", crn),
        roleCrn: text(module, "role_crn", "The CRN of its role on that service.", crn),
        parameters: Token.asAnyMap(
          input(module, "parameters", "Such as `{ HMAC = true }`. A real change issues a new credential.", {
            type: "map(string)",
            default: {},
          }).value,
        ),
        trigger: text(module, "trigger", "Any text. Changing it deletes the secret and issues a new credential.", {
          default: "",
        }),
        adopt: { byCaller: true },
      });
      output(module, "apikey", "The IAM API key.", credential.apiKey);
      const all = Hcl.after(credential.resource.getStringAttribute("credentials"), credential.version);
      output(
        module,
        "credentials",
        "Every key of the credential, such as `cos_hmac_keys.access_key_id`.",
        SecretValue.fromToken(all),
      );
      output(module, "secret_id", "The secret's id within its instance.", credential.secretId);
      version(module, credential);
      return credential.resource;
    },
  },

  "vcf-rotation": {
    summary:
      "Has SDDC Manager rotate one account's password again and again. It cures [vmware/terraform-provider-vcf#226](https://github.com/vmware/terraform-provider-vcf/issues/226). SDDC Manager takes one rotation at a time, so chain several calls with `depends_on`, or apply with `-parallelism=1`. To notice a failed rotation, it reads the passwords of that system's accounts into state.",
    page: "vcf",
    movingIn: "The password stays until the next rotation.",
    build(module) {
      provider(module, "vmware/vcf", ">= 0.10.0");
      const account = {
        key: "account",
        resourceType: text(module, "resource_type", "The kind of system, such as `VCENTER` or `ESXI`.", {
          rule: ["a type such as VCENTER or ESXI", /^[A-Za-z_]+$/],
        }),
        resourceName: text(module, "resource_name", "The system's name in SDDC Manager.", { rule: NOT_BLANK }),
        username: text(module, "username", "The account's name.", { rule: NOT_BLANK }),
        credentialType: text(module, "credential_type", "The kind of account.", {
          default: "SSH",
          rule: ["API, AUDIT, FTP, SSH or SSO", /^(API|AUDIT|FTP|SSH|SSO)$/],
        }),
      };
      const rotation = new lib.VcfRotation(module, "Rotation", {
        accounts: [account],
        schedule: module.addSchedule(),
        verifyRotation: true,
      });
      output(module, "password", "The live password.", rotation.account("account").password);
      version(module, rotation);
      return rotation.resource;
    },
  },

  "intersight-drive-policy": {
    summary:
      "An Intersight drive security policy with a KMIP key, whose password is sensitive, shows no endless diff, and is never lost. It cures [CiscoDevNet/terraform-provider-intersight#286](https://github.com/CiscoDevNet/terraform-provider-intersight/issues/286).",
    page: "drive-security-policy",
    movingIn: "The policy is kept, and gets the password once more.",
    build(module) {
      provider(module, "CiscoDevNet/intersight", ">= 1.0.58");
      const host: Parameters<typeof text>[3] = {
        rule: ["a host name or an address, with no port", /^([\w.-]+|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:.]*)$/],
      };
      const port = input(module, "port", "The port of the KMIP servers.", {
        type: "number",
        default: 5696,
        rule: wholeNumber(1024, 65535),
      }).numberValue;
      const policy = new lib.DriveSecurityPolicy(module, "Policy", {
        name: text(module, "name", "The policy's name.", {
          rule: ["1 to 64 letters, digits, _, ., : and -", /^[\w.:-]{1,64}$/],
        }),
        organizationMoid: text(module, "organization_moid", "The Moid of the organization that owns it.", {
          rule: ["a Moid", /^\w+$/],
        }),
        remoteKey: {
          primaryServer: { address: text(module, "primary_server", "The KMIP server to ask first.", host), port },
          secondaryServer: {
            address: text(module, "secondary_server", "The one to ask when that does not answer.", {
              ...host,
              default: null,
            }),
            port,
          },
          serverCertificate: text(module, "server_certificate", "The servers' root certificate.", { rule: NOT_BLANK }),
          username: text(module, "username", "The name that logs in to the servers.", { rule: NOT_BLANK }),
          password: SecretValue.fromToken(
            text(module, "password", "Its password.", { sensitive: true, rule: NOT_BLANK }),
          ),
        },
        adopt: { byCaller: true },
      });
      output(
        module,
        "moid",
        "The policy's Moid, once it holds the key.",
        Hcl.after(policy.moid, Hcl.of`${policy.fqn}.id`),
      );
      return policy.resource;
    },
  },
};
