"""Settings, read from the environment. The defaults need no other server."""

import os
from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from authoring.site.home import data_folder, private_database, secret_key

env = environ.Env()
HOME = data_folder()
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
# Only the API's reference page needs its files. As an installed app, it would be imported by every command.
NINJA = Path(str(distribution("django-ninja").locate_file("ninja")))

DEBUG = env.bool("BEDSIDE_DEBUG", default=False)
SECRET_KEY = env.str("BEDSIDE_SECRET_KEY", default="") or secret_key(HOME)
ENCODER = env.str("BEDSIDE_ENCODER", default="")
SECOND_ENCODER = env.str("BEDSIDE_SECOND_ENCODER", default="")
MODELS_IN_MEMORY = env.int("BEDSIDE_MODELS_IN_MEMORY", default=8)
LM_URL = env.str("BEDSIDE_LM_URL", default="").strip()
LM_MODEL = env.str("BEDSIDE_LM_MODEL", default="").strip()
# Read raw: `env` takes a value that starts with "$" for the name of another variable.
LM_KEY = os.environ.get("BEDSIDE_LM_KEY", "").strip()
LM_SECONDS = env.float("BEDSIDE_LM_SECONDS", default=8)
IMPORT_WAIT_SECONDS = 2
"""How long a request waits for its import, before the page shows the progress instead."""

PUBLIC_URL = env.str("BEDSIDE_URL", default="").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
elif env.bool("BEDSIDE_ON_A_NETWORK", default=False):
    # `serve --host` sets this. Learners then come by whatever name or address the computer has.
    ALLOWED_HOSTS = ["*"]
HTTPS = PUBLIC_URL.startswith("https:")
if HTTPS:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "axes",
    "django_htmx",
    "template_partials",
    "authoring.accounts",
    "authoring.history",
    "authoring.content",
    "authoring.stations",
    "authoring.exchange",
    "authoring.dialogues",
    "authoring.training",
    "authoring.language",
    "authoring.reports",
    "authoring.courses",
    "authoring.assessment",
    "authoring.lti",
]
MIDDLEWARE = [
    "authoring.pages.middleware.health_first",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "authoring.pages.middleware.LivePageMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "authoring.site.urls"
WSGI_APPLICATION = "authoring.site.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates", NINJA / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["authoring.pages.tags", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", NINJA / "static"]
WHITENOISE_USE_FINDERS = True

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", default="")
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_database(HOME / "bedside.sqlite3"),
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        },
    }
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}

REDIS_URL = env.str("REDIS_URL", default="")
BROKER_FILE = private_database(HOME / "broker.sqlite3")
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{BROKER_FILE}"
# A page must not wait for a broker that is down: the job is sent again later.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_connect_timeout": 2} if REDIS_URL else {"connect_args": {"timeout": 20}}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
# A name and an address together: a classroom behind one address is never locked out as a whole.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 2_000
USE_TZ = True
TIME_ZONE = env.str("BEDSIDE_TIME_ZONE", default="UTC")
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "huggingface_hub": {"level": "ERROR"},
    },
}
