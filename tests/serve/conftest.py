import asyncio

import pytest
from browser import Producer, chromium, wait_for

# A caret that pulses has the page painted 60 times a second for as long as a test waits.
HOLD_THE_PULSE = """addEventListener("animationstart", ({ animationName, target }) => {
  if (animationName !== "rillmark-pulse") return;
  for (const each of target.getAnimations({ subtree: true })) if (each.animationName === animationName) each.pause();
}, true)"""  # noqa: E501


@pytest.fixture(scope="session")
def one_browser():
    with chromium() as launched:
        loop = asyncio.get_running_loop()
        yield launched, loop
        asyncio._set_running_loop(loop)


@pytest.fixture(scope="module")
def browser(one_browser):
    """Playwright leaves its loop marked as running, which would stop `asyncio.run` in other modules."""
    launched, loop = one_browser
    asyncio._set_running_loop(loop)
    yield launched
    asyncio._set_running_loop(None)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 800, "height": 500}) as context:
        context.set_default_timeout(20_000)
        context.add_init_script(HOLD_THE_PULSE)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        yield page
    assert errors == []


@pytest.fixture
def producer():
    producer = Producer()
    with producer.server:
        yield producer
        producer.server.call(producer.broadcast.close)


@pytest.fixture
def live(page, producer):
    page.goto(producer.url)
    wait_for(page, "waiting")
    return producer


@pytest.fixture
def bare(page, producer):
    page.goto(producer.url + "bare")
    return page
