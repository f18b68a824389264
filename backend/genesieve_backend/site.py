"""One installation: what the API, the workers and the commands each open."""

from sqlalchemy.orm import sessionmaker

from genesieve_backend.config import Config
from genesieve_backend.database import connect
from genesieve_backend.errors import Refusal, in_bytes
from genesieve_backend.store import Store


class Site:
    def __init__(self, config: Config, durable: bool = True) -> None:
        self.config = config
        self.store = Store(config.data_dir)
        self.engine = connect(config.database, durable=durable)
        self.sessions = sessionmaker(self.engine, expire_on_commit=False)

    def room(self, user_id: str, wanted: int = 0) -> int:
        """The bytes left of a user's quota. Refuses if that is less than `wanted`."""
        left = self.config.storage_quota - self.store.used(user_id)
        if left < wanted:
            raise self.over_quota()
        return left

    def over_quota(self) -> Refusal:
        quota = in_bytes(self.config.storage_quota)
        return Refusal(413, f"This would pass your storage quota of {quota}: delete a study or a run first.")
