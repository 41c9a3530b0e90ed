from omniscio_tui.features.sessions.tool_calls import result_text
from omniscio_tui.model.text import quote


def test_a_result_is_shown_without_its_wrapper_but_with_all_that_the_model_got():
    assert result_text(quote("a note", "Leeks")) == "Leeks"
    assert result_text(quote("a file", "Harmless") + "\nAnd this") == "Harmless\nAnd this"
