import { IDelivery } from "./core";
import { IAwsDelivery, SecretsManagerDeliveryOptions, SsmParameterOptions } from "./providers/aws";
import { SecretsManagerDelivery } from "./providers/aws/secrets-manager-delivery";
import { SsmParameterDelivery } from "./providers/aws/ssm-parameter-delivery";
import { IKeyVaultDelivery, KeyVaultDeliveryOptions } from "./providers/azure";
import { KeyVaultDelivery } from "./providers/azure/key-vault-delivery";
import { GitHubActionsOrganizationSecretOptions, GitHubActionsSecretOptions } from "./providers/github";
import { organizationHolder, repositoryHolder } from "./providers/github/holders";
import { GitHubSecretDelivery } from "./providers/github/secret-delivery";
import { GitLabVariableOptions } from "./providers/gitlab";
import { GitLabVariableDelivery } from "./providers/gitlab/variable-delivery";
import { GoogleSecretDeliveryOptions, IGoogleSecretDelivery } from "./providers/google";
import { GoogleSecretDelivery } from "./providers/google/secret-delivery";
import { ImagePullSecretOptions, KubernetesSecretOptions } from "./providers/kubernetes";
import { ImagePullSecretDelivery } from "./providers/kubernetes/image-pull-delivery";
import { KubernetesSecretDelivery } from "./providers/kubernetes/secret-delivery";
import { IVaultDelivery, VaultDeliveryOptions } from "./providers/vault";
import { VaultKvDelivery } from "./providers/vault/kv-delivery";

/** The built-in places for a copy of a credential. For another, extend `DeliveryBase`. */
export class Delivery {
  /** A secret in Azure Key Vault, which gets a new version with each write. Needs the azurerm provider. */
  public static keyVault(options: KeyVaultDeliveryOptions): IKeyVaultDelivery {
    return new KeyVaultDelivery(options);
  }

  /** A Kubernetes Secret, updated in place. Needs `@cdktf/provider-kubernetes`. */
  public static kubernetesSecret(options: KubernetesSecretOptions): IDelivery {
    return new KubernetesSecretDelivery(options);
  }

  /** A Kubernetes Secret with a registry's login, for a pod's `imagePullSecrets`. Needs `@cdktf/provider-kubernetes`. */
  public static imagePullSecret(options: ImagePullSecretOptions): IDelivery {
    return new ImagePullSecretDelivery(options);
  }

  /** A Secrets Manager secret; for a database user, in the JSON shape of RDS. Needs `@cdktf/provider-aws`. */
  public static secretsManager(options: SecretsManagerDeliveryOptions = {}): IAwsDelivery {
    return new SecretsManagerDelivery(options);
  }

  /** An SSM `SecureString` parameter. Needs `@cdktf/provider-aws`. */
  public static ssmParameter(options: SsmParameterOptions): IAwsDelivery {
    return new SsmParameterDelivery(options);
  }

  /** A secret in Vault's KV version 2 engine. The stack needs a `vault` provider, 5.0 or newer. */
  public static vaultKv(options: VaultDeliveryOptions): IVaultDelivery {
    return new VaultKvDelivery(options);
  }

  /** A GitHub Actions secret of a repository, or of one of its environments. The stack needs a `github` provider. */
  public static githubActionsSecret(options: GitHubActionsSecretOptions): IDelivery {
    return new GitHubSecretDelivery(repositoryHolder(options), options);
  }

  /** A GitHub Actions secret of the provider's organisation. The stack needs a `github` provider. */
  public static githubActionsOrganizationSecret(options: GitHubActionsOrganizationSecretOptions): IDelivery {
    return new GitHubSecretDelivery(organizationHolder(options), options);
  }

  /** A masked CI/CD variable of a GitLab project or group. The stack needs a `gitlab` provider. */
  public static gitlabVariable(options: GitLabVariableOptions): IDelivery {
    return new GitLabVariableDelivery(options);
  }

  /** A secret in Google Secret Manager, whose `latest` version is the live credential. Needs the google provider. */
  public static googleSecretManager(options: GoogleSecretDeliveryOptions): IGoogleSecretDelivery {
    return new GoogleSecretDelivery(options);
  }

  private constructor() {}
}
