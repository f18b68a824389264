"""What an operator can set, each as an environment variable GENESIEVE_NAME. See docs/deploying.md."""

from pathlib import Path
from typing import Any, Self

from platformdirs import user_data_path
from pydantic import ByteSize, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL

from genesieve.errors import InputError

SCHEMES = {
    "database_url": ("postgresql://", "postgresql+psycopg://", "sqlite:///"),
    "broker_url": ("redis://", "rediss://", "sqlite:///"),
}


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GENESIEVE_", env_ignore_empty=True)

    data_dir: Path = user_data_path("genesieve")
    database_url: SecretStr | None = None  # by default SQLite, in the data folder
    broker_url: SecretStr | None = None  # likewise
    token: SecretStr | None = None  # the owner's
    allowed_hosts: str = ""  # names to answer to beside loopback's, separated by commas
    storage_quota: ByteSize = ByteSize(50 * 10**9)
    queue_quota: int = Field(20, ge=1)
    lease_seconds: float = Field(15, ge=1)
    max_attempts: int = Field(3, ge=1)

    @classmethod
    def load(cls, **given: Any) -> Self:
        """The environment's settings, under those that are given and not None."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"Correct GENESIEVE_{str(first['loc'][0]).upper()}: {first['msg']}.") from None

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @field_validator("database_url", "broker_url")
    @classmethod
    def _of_a_known_kind(cls, url: SecretStr | None, field: ValidationInfo) -> SecretStr | None:
        schemes = SCHEMES[str(field.field_name)]
        if url and not url.get_secret_value().startswith(schemes):
            raise ValueError(f"it should start with {' or '.join(schemes)}")
        return url

    @property
    def database(self) -> str:
        return self._url(self.database_url, "genesieve.db")

    @property
    def broker(self) -> str:
        return self._url(self.broker_url, "broker.db")

    @property
    def hosts(self) -> set[str]:
        return {"localhost", "127.0.0.1", "[::1]", *self.allowed_hosts.lower().replace(",", " ").split()}

    def _url(self, given: SecretStr | None, file: str) -> str:
        if given:
            return given.get_secret_value()
        return URL.create("sqlite", database=str(self.data_dir / file)).render_as_string()
