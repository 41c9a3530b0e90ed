import sqlite3
from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from omniscio_tui.features.search import SlowReader, words
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.steps import Hold, say
from tests.support.control import api_client
from tests.support.search import chat, found


@pytest.fixture(autouse=True)
def keywords_only(environment):
    environment["OMNISCIO_SEARCH_BY_MEANING"] = "0"


async def test_ordinary_words_and_signs_match_and_are_never_syntax(service, project):
    said = {
        "send-later": "The send-later menu is slow",
        "c++": "Port it to C++ first",
        '"': 'One " is left open',
        "数据库": "我们需要先备份数据库然后再迁移",
        "app.py": "See app.py, line 3",
        "what's": "So what's next",
        "UserName": "Rename getUserName",
        "cafe": "Meet at the cafe\u0301",
        "deploying": "It was deployed twice",
        "NOT (": "Do not panic",
        "🎉": "Shipped 🎉",
        "kuberne": "Move to Kubernetes",
        '"red fox"': "A red fox",
    }
    ids = {query: await chat(service, project, text) for query, text in said.items()}
    await chat(service, project, "Plan c: send it much later. The fox is red. 数量据说库存")
    for query, id in ids.items():
        results = await service.call("sessions.search", q=query)
        assert [(result.id, result.snippet) for result in results] == [(id, said[query].replace("e\u0301", "é"))]
    assert await found(service, "  ") == []


async def test_words_count_from_anywhere_in_a_session_after_those_that_are_together(service, project):
    together = await chat(service, project, "Notes", "The kafka timeout is in staging")
    apart = await chat(service, project, "Staging is slow", "Kafka is the cause", "Raise the timeouts")
    await chat(service, project, "Staging is slow", "Kafka is the cause")
    for query in ("kafka timeout staging", "timeout staging kaf"):
        assert await found(service, query) == [together, apart]
    result = (await service.call("sessions.search", q="kafka timeout"))[1]
    assert (result.seq, result.words, result.matched_by) == (2, ["timeouts"], "keywords")
    assert await found(service, "kafka zebra") == await found(service, "kafka timeout", until="2001-01-01") == []


async def test_a_result_is_a_session_with_its_best_message(service, project):
    id = await chat(service, project, "Hello", "Filler. " * 500 + "The migrations failed. " + "More. " * 500, "Bye")
    [result] = await service.call("sessions.search", q="migration")
    assert (result.id, result.seq, result.role, result.project) == (id, 1, "assistant", "garden")
    assert (result.words, result.link) == (["migrations"], f"omniscio://session/{id}")
    assert "The migrations failed" in result.snippet and len(result.snippet) <= 200


async def test_a_reply_is_indexed_once_it_is_finished_and_not_while_it_streams(service, project, model):
    model.script.append(say("Zucchini grows quickly in a warm bed", hold=(hold := Hold(1))))
    session = await service.call("session.new", project=project.id, prompt="What grows?")
    await service.until(lambda: service.texts(session.id, "assistant"))
    assert (await found(service, "grows"), await found(service, "zucchini")) == ([session.id], [])
    hold.set()
    await service.settled(session.id)
    assert await found(service, "zucchini") == [session.id]


async def test_the_index_follows_titles_and_deletions(service, project):
    id, sessions = await chat(service, project, "Hello"), service.core.use(Sessions)
    for title in ("Tomatoes", "Peppers"):
        await sessions.update(id, title=title)
        assert await found(service, title) == [id]
    assert await found(service, "tomatoes") == []
    await sessions.update(id, deleted_at=1.0)
    assert await found(service, "hello") == []
    await sessions.store.sessions.delete(id)
    assert await service.core.db.value("SELECT count(*) FROM messages_words") == 0


async def test_agents_find_only_listed_sessions(service, project):
    listed, private, _ = [
        await chat(service, project, "compost", visibility=each) for each in ("listed", "private", "hidden")
    ]
    assert set(await found(service, "compost")) == {listed, private}
    async with api_client(service.home) as api:
        [result] = (await api.get("/sessions/search", params={"q": "compost", "since": "2020-01-01"})).json()
        assert (result["id"], result["link"]) == (listed, f"omniscio://session/{listed}")
        nothing = await api.get("/sessions/search", params={"q": "zebra"})
        assert "keyword only" in result["note"] and (nothing.json(), nothing.headers["Omniscio-Note"]) == (
            [],
            result["note"],
        )
        assert (await api.get("/sessions/search", params={"q": "x" * 1001})).is_client_error


async def test_filters_by_project_and_by_day_in_the_users_zone(service, project, clock):
    await service.call("settings.set", values={"time_zone": "Asia/Tokyo"})
    clock.set(datetime(2026, 3, 1, 16, tzinfo=UTC))  # 2 March in Tokyo
    here = await chat(service, project, "compost")
    clock.set(datetime(2026, 3, 1, 14, tzinfo=UTC))
    there = await chat(service, await service.core.use(Sessions).project("claude"), "compost")
    assert await found(service, "compost", project="garden") == [here]
    assert await found(service, "compost", since="2026-03-02") == [here]
    assert await found(service, "compost", since="0001-01-01", until="2026-03-01") == [there]
    with pytest.raises(OmniscioError, match="after the last"):
        await found(service, "compost", since="2026-03-02", until="2026-03-01")


async def test_find_gives_every_message_of_one_chat_that_holds_a_text(service, project):
    id = await chat(service, project, "Éclair?", "No", "100% éCLAIRS")
    await chat(service, project, "éclair")
    assert await service.call("chat.find", id=id, q="éclair") == [0, 2]
    assert await service.call("chat.find", id=id, q="%") == [2]


async def test_a_slow_query_is_stopped(service):
    reader = service.core.use(SlowReader)
    reader.time_limit = 0.05
    with pytest.raises(OmniscioError, match="too long"):
        await reader.rows("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n")
    assert (await reader.rows("SELECT 1"))[0][0] == 1


_PIECES = st.sampled_from([*"\"'*^:()-+# \n\0é数🎉", "AND", "NEAR", "c++", "getName", "text:", "\x1b[2J"])


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(_PIECES | st.text(max_size=4), max_size=12).map("".join))
@example("x\x1b")  # an unfinished escape sequence takes the space and letter after it, but no line feed
def test_any_text_is_a_valid_query_and_shows_as_one_clean_line(text):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (title, text, parts, tokenize = 'porter unicode61')")
    db.execute("INSERT INTO t VALUES (?, ?, ?)", words.columns("", f"{text}\nanchor"))
    for unfinished in (False, True):
        if match := words.expression(text, unfinished=unfinished):
            db.execute("SELECT 1 FROM t WHERE t MATCH ?", (match,)).fetchall()
    [(marked,)] = db.execute("SELECT highlight(t, 1, ?, ?) FROM t('anchor')", (words.MARK, words.END_MARK))
    line = words.snippet(*words.unmarked(marked))
    assert "anchor" in line and not set(line) & set("\n\0\x1b\x02\x03\u200b")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Beds:\n\n| Bed | Crop |\n|---|:-:|\n| north | leeks |\n", "Beds: · Bed · Crop · north · leeks"),
        ("- leeks\n  * beans - late\n", "leeks · beans - late"),
        (f"| {'very ' * 20}long | leeks | north |", "… very very very very long · leeks · north"),
        ("leeks | wc -l\n```diff\n- old\n+ new\n```", "leeks | wc -l ```diff - old + new ```"),
    ],
)
def test_a_snippet_has_dots_for_the_marks_of_tables_and_lists(text, line):
    assert words.snippet(text, ["leeks"]).replace("…", "… ") == line
