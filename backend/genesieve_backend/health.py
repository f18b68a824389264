"""Whether a run that is sent now would be worked on."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy.exc import SQLAlchemyError

from genesieve_backend.dependencies import Db
from genesieve_backend.runs import queue

router = APIRouter(tags=["Health"])


class Health(BaseModel):
    ready: bool
    database: bool
    broker: bool
    workers: int = Field(description="How many are alive.")


@router.get("/api/health", responses={503: {"model": Health, "description": "Not ready"}})
def health(request: Request, response: Response, session: Db) -> Health:
    """200 when the database and the broker answer and a worker is alive, else 503. Needs no token."""
    try:
        database, workers = True, queue.workers(session)
    except SQLAlchemyError:
        database, workers = False, 0
    broker = request.app.state.reconciler.broker_answers
    ready = database and broker and workers > 0
    response.status_code = 200 if ready else 503
    return Health(ready=ready, database=database, broker=broker, workers=workers)
