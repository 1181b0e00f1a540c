"""Files that probably hold secrets. An index that agents read is no place for them."""

import re

_NAME = re.compile(
    r"""
      (.*\.)?env(\.(local|production|prod|staging|dev|bak))? | \#?\.env[._~\#\ -].* | \.envrc | \.dev\.vars
    | id_(rsa|dsa|ecdsa|ed25519)(_sk)?
    | [._]netrc | \.pgpass | \.pypirc | \.npmrc | \.htpasswd | \.git-credentials
    | \.?credentials(\.json)? | \.?secrets?\.(json|ya?ml|toml) | client_secret.*\.json
    | .*\.(key|ppk|p12|pfx|jks|keystore|tfstate|tfstate\.backup)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TEMPLATE = re.compile(r"[._-](example|sample|template|dist|defaults)\b|^(example|sample)\.", re.IGNORECASE)
# The header alone is just code that handles keys; a run of base64 soon after it is a key.
_PRIVATE_KEY = re.compile(r"PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,160}?(?!////)[A-Za-z0-9+/]{60}")


def has_secret_name(path: str) -> bool:
    name = path.rpartition("/")[2]
    secret = "/.envs/" in f"/{path}" or (name != "env" and bool(_NAME.fullmatch(name)))
    return secret and not _TEMPLATE.search(name)


def holds_private_key(text: str) -> bool:
    is_pem = text.lstrip()[:11] == "-----BEGIN "
    return "PRIVATE KEY" in text if is_pem else bool(_PRIVATE_KEY.search(text))
