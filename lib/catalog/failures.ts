/** Errors of providers that give no remedy, and the remedy for each. */

export interface KnownFailure {
  /** The type of the resources whose apply can fail so. */
  readonly type: string;
  /** Matches the provider's error, with its lines joined. */
  readonly error: RegExp;
  /** The lines to print. Undefined if the error is about another resource than the one with these attributes. */
  advice(match: RegExpMatchArray, attributes: Record<string, unknown>): string[] | undefined;
}

const identifier = (name: unknown): string => `"${String(name).replace(/"/g, '""')}"`;

export const KNOWN_FAILURES: readonly KnownFailure[] = [
  {
    type: "postgresql_role",
    error: /could not delete role (.+?): pq: role .+? cannot be dropped/g,
    advice([, name], role) {
      const [login, owner] = [name, role.assume_role].map(identifier);
      return role.name === name && role.assume_role
        ? [
            `The old login ${login} owns something, so its password still works. It has lost the privileges of ${owner}. ` +
              "Look at what it owns, run this in each such database, and apply again:",
            `ALTER ROLE ${login} NOLOGIN; GRANT ${login}, ${owner} TO CURRENT_USER; REASSIGN OWNED BY ${login} TO ${owner}; DROP OWNED BY ${login};`,
          ]
        : undefined;
    },
  },
  {
    type: "postgresql_role",
    error: /error creating role (.+?): pq: role .+? already exists/g,
    advice([, name], role) {
      // The name of a new generation's login may be unknown in the plan.
      return role.assume_role && (role.name ?? name) === name
        ? [
            `The login ${identifier(name)} exists, and state does not know it. A run that is killed can leave one, which ` +
              "no consumer was given. If you did not create it, run this, and apply again:",
            `DROP ROLE ${identifier(name)};`,
          ]
        : undefined;
    },
  },
  {
    type: "aws_iam_access_key",
    error: /creating IAM Access Key \(([\w+=,.@-]+)\).*?LimitExceeded/g,
    advice: ([, user], key) =>
      key.user === user
        ? [
            `The IAM user ${user} has two keys, and both still work. Delete the one that this stack does not manage, or set ` +
              "the strategy RotationStrategy.inPlace(), which deletes the old key first.",
          ]
        : undefined,
  },
  {
    type: "aws_secretsmanager_secret",
    error: /creating Secrets Manager Secret \(([\w/+=.@-]+)\).*?scheduled for deletion/g,
    advice: ([, name], secret) =>
      secret.name === name
        ? [
            `A deleted secret blocks the name ${name}. Restore it with its versions, and apply again:`,
            `terraform import ${secret.address} "$(aws secretsmanager restore-secret --secret-id ${name} --query ARN --output text)"`,
          ]
        : undefined,
  },
  {
    type: "vault_generic_endpoint",
    error: /URL: PUT \S*?\/v1\/(\S+) .*?check-and-set parameter did not match/g,
    advice: ([, path], claim) =>
      encodeURI(String(claim.path)) === path
        ? [
            `Vault already has a secret at ${claim.path}, which was left as it is. Choose another path, set overwrite: true, ` +
              "or use Moved.from if this stack wrote it under another id.",
          ]
        : undefined,
  },
];
