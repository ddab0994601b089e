const TEMPLATE = /[.-](example|sample|template|tmpl|dist|defaults)(\.\w+)?$/;
const ENV_FILE = /^\.env($|[._-])|^\.envrc$|\.env$/;
const SOURCE_EXTENSION = /\.([cm]?[jt]sx?|py|md)$/;

/** What editors and people add to the name of a copy. */
const COPY_MARKS = /^#|(#|~|\.(bak|backup|old|orig|save|tmp|swp))+$| (copy( \d+)?|\(\d+\))(?=\.|$)/g;

const SECRET_NAME = new RegExp(
  [
    /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|ovpn|tfvars|tfvars\.json|tfstate)$/,
    /^id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)?$/,
    /^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token|dev\.vars)$/,
    /^\.?(credentials|secrets?)(\.[\w-]+)*\.(json|ya?ml|toml|ini|xml|properties|conf|txt|csv)$/,
    /^\.?(credentials|secrets|kubeconfig)$/,
    /^(service[_-]?account([_-]?key)?|client_secret.*|application_default_credentials)\.json$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
);

const SECRET_PLACE = /(^|\/)(\.(ssh|gnupg|aws|azure|git)\/|\.kube\/config$|\.docker\/config\.json$)/;

/** Whether a path, relative and with `/`, names a file whose purpose is to hold secrets. */
export function isSecretFile(path: string): boolean {
  const lower = path.toLowerCase();
  if (SECRET_PLACE.test(lower)) return true;
  const name = lower.slice(lower.lastIndexOf('/') + 1).replace(COPY_MARKS, '');
  return (SECRET_NAME.test(name) || (ENV_FILE.test(name) && !SOURCE_EXTENSION.test(name))) && !TEMPLATE.test(name);
}
