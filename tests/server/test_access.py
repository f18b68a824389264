"""Who gets in, and to what."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import update

from genesieve_backend.tables import Token
from genesieve_backend.users import accounts
from tests.server.make_fixture import GMT
from tests.serving import QUICK, TOKEN, bearer, colleague, finish, in_process, ok, upload

NEEDS_NO_TOKEN = {("GET", "/api/health"), ("POST", "/api/session")}


def operations(client):
    paths = ok(client.get("/openapi.json"))["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def test_every_route_refuses_a_stranger_and_shows_a_colleague_nothing(client, matrix):
    study = upload(client, matrix, name="Secret study")
    run = finish(client, study, **QUICK)
    files = {"matrix": ("new.csv", matrix.read_bytes())}
    prediction = ok(client.post(f"/api/runs/{run}/predictions", files=files))["id"]
    pathways = ok(client.post(f"/api/runs/{run}/pathways", files={"gmt": ("sets.gmt", GMT)}))["id"]
    other = colleague(client)

    def send(method, path, **arguments):
        known = {"dataset_id": study, "run_id": run, "other_id": run, "file": "genes.csv", "name": "shap"}
        extra = prediction if "predictions" in path else pathways
        url = re.sub(r"{(\w+)}", lambda field: known.get(field[1], extra), path)
        body = {"name": "Taken"} if method == "PATCH" else {"dataset_id": study}
        query = {"q": "G1", "id": "S1" if path.endswith("sample") else "G1"}
        return client.request(method, url, json=None if method == "GET" else body, params=query, **arguments)

    walked = [operation for operation in operations(client) if operation not in NEEDS_NO_TOKEN]
    assert len(walked) > 30
    for method, path in walked:
        for token in ("", "Bearer wrong"):
            assert send(method, path, headers={"Authorization": token}).status_code == 401, (method, path)
        answer = send(method, path, headers=other)
        assert not any(secret in answer.text for secret in (study, run, "Secret study")), (method, path)
        if "{" in path or (method == "POST" and "datasets" not in path):
            assert answer.status_code == 404, (method, path)
    # The same requests do reach the owner's things, which are all still there.
    for method, path in walked:
        if method == "GET":
            assert send(method, path).status_code == 200, path

    client.headers.update(other)
    theirs = finish(client, upload(client, matrix), **QUICK)
    assert client.get(f"/api/runs/{theirs}/overlap/{run}").status_code == 404
    assert client.get(f"/api/runs/{theirs}/predictions/{prediction}").status_code == 404


def test_routes_outside_the_schema_hold_no_data(client, matrix):
    study = upload(client, matrix, name="Secret study")
    hidden = [route.path for route in iter_route_contexts(client.app.routes) if not route.include_in_schema]
    assert "/sign-in" in hidden and not [path for path in hidden if path.startswith("/api")]
    for path in hidden:
        assert "Secret" not in client.get(re.sub("{.*?}", study, path), headers={"Authorization": ""}).text


def test_the_link_is_traded_for_a_cookie_that_scripts_cannot_read(client):
    del client.headers["Authorization"]
    assert client.get("/sign-in?token=wrong", follow_redirects=False).headers["location"] == "/?signin=failed"
    assert not client.cookies
    answer = client.get(f"/sign-in?token={TOKEN}", follow_redirects=False)
    cookie = answer.headers["set-cookie"]
    assert answer.headers["location"] == "/"
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and TOKEN not in cookie
    assert ok(client.get("/api/session"))["name"] == "owner"

    [(name, value)] = client.cookies.items()
    assert client.post("/api/session", json={"token": value}).status_code == 401
    assert client.delete("/api/session").status_code == 204
    assert client.get("/api/session", headers={"Cookie": f"{name}={value}"}).status_code == 401


def test_cookies_differ_by_port_are_secure_behind_tls_and_expire(client):
    del client.headers["Authorization"]

    def sign_in(**headers):
        return client.post("/api/session", json={"token": TOKEN}, headers=headers).headers["set-cookie"]

    assert sign_in(host="localhost:8000").split("=")[0] != sign_in(host="localhost:8001").split("=")[0]
    assert "Secure" in sign_in(**{"x-forwarded-proto": "https"}) and "Secure" not in sign_in()
    ok(client.get("/api/session"))
    with client.app.state.site.sessions.begin() as session:
        session.execute(update(Token).values(created=Token.created - accounts.COOKIE_SECONDS))
    assert client.get("/api/session").status_code == 401
    ok(client.get("/api/session", headers=bearer(TOKEN)))


def test_a_new_token_for_the_owner_ends_the_old_one_and_its_cookies(client):
    client.post("/api/session", json={"token": TOKEN})
    del client.headers["Authorization"]
    for token, status in ((TOKEN, 200), ("another", 401)):
        with client.app.state.site.sessions.begin() as session:
            accounts.welcome_owner(session, token)
        assert client.get("/api/session").status_code == status
        assert client.get("/api/session", headers=bearer(TOKEN)).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "elsewhere.example"}, 400),
        ({"Host": "localhost.elsewhere.example"}, 400),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Origin": "http://127.0.0.1", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "lab.example", "Origin": "https://lab.example"}, 200),
    ],
)
def test_foreign_hosts_and_origins_are_refused(tmp_path, headers, status):
    with in_process(tmp_path, allowed_hosts="Lab.example") as client:
        assert client.post("/api/session", json={"token": TOKEN}, headers=headers).status_code == status


def test_a_link_from_another_site_can_be_followed(client):
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).is_success


def test_every_answer_carries_the_content_security_policy(client):
    for path in ("/", "/api/runs", "/api/absent"):
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'self';" in policy and "frame-ancestors 'none'" in policy
        assert "script-src" not in policy and "unsafe-eval" not in policy


def test_a_huge_body_is_refused_without_being_kept(client):
    assert client.post("/api/session", content=bytes(17 << 20)).status_code == 413
