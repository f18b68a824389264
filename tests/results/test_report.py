import shlex

from genesieve.report.document import report_html
from tests.browser.driving import WORDS_ARE_WHOLE, chromium
from tests.results.names import BOLD, SCRIPT


def test_the_report_draws_offline_keeps_names_as_text_and_prints(two, comparison, tmp_path):
    path = tmp_path / "report.html"
    path.write_bytes(report_html(two, comparison))
    with chromium() as browser:
        page, problems, requests = browser.new_page(offline=True), [], []
        page.set_default_timeout(180_000)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_function(
            "() => [...document.querySelectorAll('.plot')].every(plot => "
            "plot.querySelector('.cartesianlayer'))"
        )
        assert page.locator(".plot").count() == 12
        assert not problems and [url for url in requests if not url.startswith("data:")] == [path.as_uri()]

        assert page.locator("img, td b, h1 b").count() == 0
        assert BOLD in page.locator(".legendtext").all_text_contents()
        assert SCRIPT in page.locator("li").all_text_contents()
        assert shlex.split(page.text_content("#command"))[:3] == ["genesieve", "run", f"{SCRIPT}.csv"]
        assert two.study.source.sha256 in page.text_content(".provenance")
        assert page.evaluate(WORDS_ARE_WHOLE)

        page.emulate_media(media="print")
        assert page.locator("main").bounding_box()["width"] <= 688  # A4 within its margins
