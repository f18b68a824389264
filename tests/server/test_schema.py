"""Schemathesis sends every operation what its schema allows and what it forbids."""

import requests
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.serving import QUICK, TOKEN, bearer, finish, in_process, ok, upload


def test_no_request_gets_a_server_error(tmp_path, matrix, postgres):
    # On PostgreSQL, which is stricter about text and numbers than SQLite.
    with in_process(tmp_path, database_url=postgres.new_database(), queue_quota=1000) as client:
        study = upload(client, matrix)
        real = {"dataset_id": study, "run_id": (run := finish(client, study, **QUICK)), "other_id": run}
        schema = schemathesis.openapi.from_dict(ok(client.get("/openapi.json")))
        operations = [result.ok() for result in schema.get_all_operations()]
        assert len(operations) > 30
        for operation in sorted(operations, key=lambda operation: operation.method.upper() == "DELETE"):
            if operation.path != "/api/health":  # which is 503 with no worker
                fuzz(client, operation, real)


def fuzz(client, operation, real):
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

    @settings(max_examples=3 if "example" in operation.path else 20, suppress_health_check=list(HealthCheck))
    @given(cases, st.integers(0, 3))
    def send(case, use_real_ids):
        for fields in (case.path_parameters, case.body):
            if use_real_ids and isinstance(fields, dict):
                fields.update({name: real[name] for name in real if name in fields})
        request = case.as_transport_kwargs(base_url="http://127.0.0.1", headers=bearer(TOKEN))
        prepared = requests.Request(**request).prepare()
        answer = client.request(
            prepared.method, prepared.url, content=prepared.body, headers=prepared.headers
        )
        assert answer.status_code < 500, answer.text

    send()
